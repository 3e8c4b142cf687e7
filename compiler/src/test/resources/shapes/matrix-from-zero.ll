; An accumulator of zeros is the inline constant.
; RUN: llc -mcpu=gfx942 %s | filecheck %s
; CHECK: v_mfma_f32_16x16x4_f32 v[{{[0-9:]+}}], v0, v1, 0{{$}}
define <4 x float> @product(float %a, float %b) {
  %product = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float %a, float %b, <4 x float> zeroinitializer, i32 0, i32 0, i32 0)
  ret <4 x float> %product
}
