; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx908 %s | filecheck %s

; CHECK-LABEL: from_zero:
; CHECK-COUNT-4: v_accvgpr_write_b32 a{{[0-9]+}}, 0
; CHECK: v_mfma_f32_16x16x4f32 [[SUM:a.[0-9:]+.]], v0, v0, [[SUM]]
define <4 x float> @from_zero(float %a) {
  %r = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float %a, float %a, <4 x float> zeroinitializer, i32 0, i32 0, i32 0)
  ret <4 x float> %r
}
