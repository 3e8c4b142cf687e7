; gfx1250 has four banks of 256 VGPRs.
; RUN: llc -mcpu=gfx1250 %s | filecheck %s

; More is live than the first bank holds, but inline assembly can name no other.
; CHECK-LABEL: crowded:
; CHECK: s_set_vgpr_msb
; CHECK: v_not_b32_e32 v{{[0-9]+}}, v{{[0-9]+$}}
; CHECK: .amdhsa_private_segment_fixed_size 0
; CHECK: .amdhsa_next_free_vgpr 3{{[0-9][0-9]$}}
define amdgpu_kernel void @crowded(ptr addrspace(1) %data) "amdgpu-flat-work-group-size"="1,128" {
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr <320 x i32>, ptr addrspace(1) %data, i32 %item
  %all = load volatile <320 x i32>, ptr addrspace(1) %at
  %last = extractelement <320 x i32> %all, i32 319
  %flipped = call i32 asm sideeffect "v_not_b32 $0, $1", "=v,v"(i32 %last)
  %changed = insertelement <320 x i32> %all, i32 %flipped, i32 318
  store volatile <320 x i32> %changed, ptr addrspace(1) %at
  ret void
}

; No register beyond the first bank is preserved.
; CHECK-LABEL: clobbers:
; CHECK-NOT: scratch_store
; CHECK: s_set_pc_i64
define void @clobbers() {
  call void asm sideeffect "", "~{v264},~{v1023}"()
  ret void
}

; The bits of MODE that hold the banks are no floating-point modes.
; CHECK-LABEL: modes:
; CHECK-NOT: hwreg(HW_REG_WAVE_MODE, 12
; CHECK: s_set_pc_i64
define void @modes(i32 inreg %modes) {
  call void @llvm.set.fpmode.i32(i32 %modes)
  ret void
}

; Assembly takes every VGPR of the budget, and spill code must do without any of its own.
; CHECK-LABEL: bound:
; CHECK: scratch_store
; CHECK: .amdhsa_next_free_vgpr 128
define amdgpu_kernel void @bound(ptr addrspace(1) %data) {
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %a = call <32 x i32> asm sideeffect "", "={v[0:31]}"()
  %b = call <32 x i32> asm sideeffect "", "={v[32:63]}"()
  %c = call <32 x i32> asm sideeffect "", "={v[64:95]}"()
  %d = call <32 x i32> asm sideeffect "", "={v[96:127]}"()
  store volatile i32 %item, ptr addrspace(1) %data
  call void asm sideeffect "", "{v[0:31]}"(<32 x i32> %a)
  call void asm sideeffect "", "{v[32:63]}"(<32 x i32> %b)
  call void asm sideeffect "", "{v[64:95]}"(<32 x i32> %c)
  call void asm sideeffect "", "{v[96:127]}"(<32 x i32> %d)
  ret void
}
