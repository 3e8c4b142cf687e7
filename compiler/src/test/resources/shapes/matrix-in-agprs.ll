; CDNA 1 accumulates in AGPRs only; later processors do so in place.
; RUN: llc -mcpu=gfx908 %s | filecheck %s --check-prefix=CDNA1
; RUN: llc -mcpu=gfx90a %s | filecheck %s --check-prefix=CDNA2

; CDNA1: v_accvgpr_write_b32 a3, v3
; CDNA1: v_mfma_f32_4x4x1f32 a[0:3], v4, v5, a[0:3] cbsz:1 abid:2 blgp:3
; CDNA1: v_accvgpr_read_b32 v0, a0
; CDNA2: v_mfma_f32_4x4x1f32 v[0:3], v4, v5, v[0:3] cbsz:1 abid:2 blgp:3
define <4 x float> @product(<4 x float> %c, float %a, float %b) {
  %r = call <4 x float> @llvm.amdgcn.mfma.f32.4x4x1f32(float %a, float %b, <4 x float> %c, i32 1, i32 2, i32 3)
  ret <4 x float> %r
}
