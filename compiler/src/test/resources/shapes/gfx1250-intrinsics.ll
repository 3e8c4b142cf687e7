; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 %s | filecheck %s
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1251 --optimize %s | filecheck %s

@tile = addrspace(3) global [1024 x i32] poison

; A copy gets a scalar base, and the offset that its two addresses have in common. LDS is read after the wait.
; CHECK-LABEL: copies:
; CHECK: global_load_async_to_lds_b32 [[SLOT:v[0-9]+]], {{v[0-9]+}}, [[BASE:s\[[0-9:]+\]]] scale_offset
; CHECK: global_load_async_to_lds_b32 [[SLOT]], {{v[0-9]+}}, [[BASE]] offset:1024 scale_offset
; CHECK-NOT: ds_load
; CHECK: s_wait_asynccnt 0x1
; CHECK: ds_load_b32
; CHECK: s_wait_asynccnt 0x0
; CHECK: ds_load_b32
define amdgpu_kernel void @copies(ptr addrspace(1) %data) {
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(1) %data, i32 %item
  %to = getelementptr i32, ptr addrspace(3) @tile, i32 %item
  %from2 = getelementptr i32, ptr addrspace(1) %from, i32 256
  %to2 = getelementptr i32, ptr addrspace(3) %to, i32 256
  call void @llvm.amdgcn.global.load.async.to.lds.b32(ptr addrspace(1) %from, ptr addrspace(3) %to, i32 0, i32 0)
  call void @llvm.amdgcn.global.load.async.to.lds.b32(ptr addrspace(1) %from2, ptr addrspace(3) %to2, i32 0, i32 0)
  call void @llvm.amdgcn.s.wait.asynccnt(i16 1)
  %a = load i32, ptr addrspace(3) %to
  call void @llvm.amdgcn.s.wait.asynccnt(i16 0)
  %b = load i32, ptr addrspace(3) %to2
  %sum = add i32 %a, %b
  store i32 %sum, ptr addrspace(1) %from
  ret void
}

; Only the descriptor says where a tensor goes, so nothing that was stored is forwarded past it.
; CHECK-LABEL: tensor:
; CHECK: ds_store_b32
; CHECK: tensor_load_to_lds s[{{[0-9:]+}}], s[{{[0-9:]+}}]{{$}}
; CHECK: s_wait_tensorcnt 0x0
; CHECK: ds_load_b32
define amdgpu_kernel void @tensor(ptr addrspace(1) %data, <4 x i32> %first, <8 x i32> %second) {
  store i32 7, ptr addrspace(3) @tile
  call void @llvm.amdgcn.tensor.load.to.lds.d2(<4 x i32> %first, <8 x i32> %second, i32 0)
  call void @llvm.amdgcn.s.wait.tensorcnt(i16 0)
  %a = load i32, ptr addrspace(3) @tile
  store i32 %a, ptr addrspace(1) %data
  ret void
}

; A tensor copy ignores EXEC, so an arm that holds nothing else is still skipped.
; CHECK-LABEL: tensor_in_arm:
; CHECK: s_cbranch_execz
; CHECK: tensor_store_from_lds
define amdgpu_kernel void @tensor_in_arm(<4 x i32> %first, <8 x i32> %second) {
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %leads = icmp eq i32 %item, 0
  br i1 %leads, label %copy, label %end
copy:
  call void @llvm.amdgcn.tensor.store.from.lds.d2(<4 x i32> %first, <8 x i32> %second, i32 0)
  br label %end
end:
  ret void
}

; The format decides how much of a vector is the matrix. Zero needs no register, as accumulator or as scale.
; CHECK-LABEL: formats:
; CHECK: v_wmma_scale_f32_16x16x128_f8f6f4 v[{{[0-9:]+}}], v[0:11], v[16:23], 0, 0, v24 matrix_a_fmt:MATRIX_FMT_FP6 matrix_b_fmt:MATRIX_FMT_FP4
define <8 x float> @formats(<16 x i32> %a, <8 x i32> %b, i32 %scale) {
  %d = call <8 x float> @llvm.amdgcn.wmma.scale.f32.16x16x128.f8f6f4(i32 2, <16 x i32> %a, i32 4, <8 x i32> %b, i16 0,
      <8 x float> zeroinitializer, i32 0, i32 0, i32 0, i32 0, i32 0, i32 %scale, i1 false, i1 false)
  ret <8 x float> %d
}

; The first product waits for a load, and the second could start at once.
; CHECK-LABEL: reuse:
; CHECK: v_wmma_f32_16x16x4_f32 {{.*}} matrix_a_reuse
; CHECK: v_wmma_f32_16x16x4_f32
define <8 x float> @reuse(<2 x float> %a, <2 x float> %b, ptr addrspace(1) %other) {
  %late = load <2 x float>, ptr addrspace(1) %other
  %d = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x4.f32(i1 false, <2 x float> %a, i1 false, <2 x float> %late, i16 0,
      <8 x float> zeroinitializer, i1 true, i1 false)
  %e = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x4.f32(i1 false, <2 x float> %a, i1 false, <2 x float> %b, i16 0,
      <8 x float> zeroinitializer, i1 false, i1 false)
  %sum = fadd <8 x float> %d, %e
  ret <8 x float> %sum
}

; A result overlaps neither a factor nor what is converted.
; CHECK-LABEL: accumulator_as_factor:
; CHECK-NOT: v_wmma_i32_16x16x64_iu8 [[SAME:v\[[0-9:]+\]]], [[SAME]],
; CHECK: s_set_pc_i64
define <8 x i32> @accumulator_as_factor(<8 x i32> %a, <8 x i32> %b) {
  %d = call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x64.iu8(i1 false, <8 x i32> %a, i1 false, <8 x i32> %b, <8 x i32> %a,
      i1 false, i1 false, i1 false)
  ret <8 x i32> %d
}

; CHECK-LABEL: narrow_conversion:
; CHECK: v_cvt_scalef32_pk8_fp4_f32 v9, v[0:7], v8
define i32 @narrow_conversion(<8 x float> %values, float %scale) {
  %r = call i32 @llvm.amdgcn.cvt.scalef32.pk8.fp4.f32(<8 x float> %values, float %scale)
  ret i32 %r
}

; Each half of the wave takes another byte of the scale, so equal arguments do not make the result uniform.
; CHECK-LABEL: scaled_by_lane:
; CHECK: v_cvt_scale_pk8_f32_fp4
; CHECK-NOT: v_readfirstlane
; CHECK: global_load_b32
define i32 @scaled_by_lane(i32 inreg %values, i32 inreg %scales, ptr addrspace(4) inreg %table) {
  %r = call <8 x float> @llvm.amdgcn.cvt.scale.pk8.f32.fp4(i32 %values, i32 %scales, i32 0)
  %first = extractelement <8 x float> %r, i32 0
  %index = fptoui float %first to i32
  %at = getelementptr i32, ptr addrspace(4) %table, i32 %index
  %entry = load i32, ptr addrspace(4) %at
  ret i32 %entry
}

; CHECK-LABEL: barrier_numbers:
; CHECK: s_mov_b32 m0, 0x40003
; CHECK: s_barrier_init m0
; CHECK: s_barrier_join 3
define void @barrier_numbers() {
  call void @llvm.amdgcn.s.barrier.init(ptr addrspace(3) inttoptr (i32 8396848 to ptr addrspace(3)), i32 4)
  call void @llvm.amdgcn.s.barrier.join(ptr addrspace(3) inttoptr (i32 8396848 to ptr addrspace(3)))
  ret void
}

; CHECK-LABEL: short_indices:
; CHECK: v_{{(dual_)?}}mov_b32{{(_e32)?}} v33, 0
; CHECK: v_swmmac_f32_16x16x128_fp8_fp8 v[0:7], v[8:15], v[16:31], v[32:33]
define <8 x float> @short_indices(<8 x float> %c, <8 x i32> %a, <16 x i32> %b, i32 inreg %indices) {
  %d = call <8 x float> @llvm.amdgcn.swmmac.f32.16x16x128.fp8.fp8(<8 x i32> %a, <16 x i32> %b, <8 x float> %c, i32 %indices,
      i1 false, i1 false)
  ret <8 x float> %d
}
