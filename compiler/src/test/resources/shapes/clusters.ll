; With clusters, the hardware gives the cluster's id and the workgroup's place in it.
; RUN: llc -mcpu=gfx1250 %s | filecheck %s

; Only a launch with clusters initialises ttmp6.
; CHECK-LABEL: either:
; CHECK: s_setreg_imm32_b32 hwreg(HW_REG_WAVE_MODE, 25, 1), 1
; CHECK: s_getreg_b32 {{s[0-9]+}}, hwreg(HW_REG_IB_STS2, 6, 4)
; CHECK: s_cselect_b32 {{s[0-9]+}}, ttmp6, 0
; CHECK: s_mul_i32 {{.*}}ttmp9
define amdgpu_kernel void @either(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workgroup.id.x()
  store i32 %id, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: none:
; CHECK-NOT: ttmp6
; CHECK: mov_b32{{.*}} ttmp9
; CHECK-NOT: ttmp6
define amdgpu_kernel void @none(ptr addrspace(1) %out) "amdgpu-cluster-dims"="0,0,0" {
  %id = call i32 @llvm.amdgcn.workgroup.id.x()
  store i32 %id, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: fixed:
; CHECK-NOT: s_getreg
; CHECK: s_and_b32 [[PLACE:s[0-9]+]], ttmp6, 15
; CHECK: s_lshl2_add_u32 {{s[0-9]+}}, ttmp9, [[PLACE]]
; CHECK: .amdhsa_system_sgpr_workgroup_id_z 1
define amdgpu_kernel void @fixed(ptr addrspace(1) %out) "amdgpu-cluster-dims"="4,2,1" {
  %id = call i32 @llvm.amdgcn.workgroup.id.x()
  %cluster = call i32 @llvm.amdgcn.cluster.id.z()
  %both = xor i32 %id, %cluster
  store i32 %both, ptr addrspace(1) %out
  ret void
}

; Barriers take no LDS. They are numbered from 1, and allocated in fours.
@pair = internal addrspace(3) global [2 x target("amdgcn.named.barrier", 0)] poison
@three = internal addrspace(3) global [3 x target("amdgcn.named.barrier", 0)] poison

; CHECK-LABEL: barriers:
; CHECK-DAG: 0x802010
; CHECK-DAG: 0x802030
; CHECK: .amdhsa_group_segment_fixed_size 0
; CHECK: .amdhsa_named_barrier_count 2
define amdgpu_kernel void @barriers(ptr addrspace(1) %out) {
  store volatile ptr addrspace(3) @pair, ptr addrspace(1) %out
  store volatile ptr addrspace(3) @three, ptr addrspace(1) %out
  ret void
}

; No firmware skips the first 256 bytes here.
; CHECK-LABEL: preloaded:
; CHECK-NOT: s_load
; CHECK: s_endpgm
; CHECK: .amdhsa_user_sgpr_kernarg_preload_length 20
define amdgpu_kernel void @preloaded(<16 x i32> inreg %values, ptr addrspace(1) inreg %out, i64 inreg %index) {
  %value = extractelement <16 x i32> %values, i32 15
  %at = getelementptr i32, ptr addrspace(1) %out, i64 %index
  store i32 %value, ptr addrspace(1) %at
  ret void
}

; CHECK: .cluster_dims:
; CHECK-NEXT: - 4
; CHECK-NEXT: - 2
; CHECK-NEXT: - 1
; CHECK-NOT: .cluster_dims
