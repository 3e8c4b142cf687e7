; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 %s | filecheck %s --check-prefixes=CHECK,GFX942
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950 %s | filecheck %s --check-prefixes=CHECK,GFX950

; CHECK-LABEL: from_fp8:
; GFX942: v_cvt_f32_fp8_sdwa v0, v0 src0_sel:BYTE_0
; GFX950: v_cvt_f32_fp8
define float @from_fp8(i32 %x) {
  %r = call float @llvm.amdgcn.cvt.f32.fp8(i32 %x, i32 0)
  ret float %r
}

; CHECK-LABEL: broadcast_high:
; GFX950-NOT: op_sel:[0,1,0]
; CHECK: s_setpc_b64
define <2 x float> @broadcast_high(<2 x float> %a, <2 x float> %b, <2 x float> %c) {
  %s = shufflevector <2 x float> %b, <2 x float> poison, <2 x i32> <i32 1, i32 1>
  %r = call <2 x float> @llvm.fma.v2f32(<2 x float> %a, <2 x float> %s, <2 x float> %c)
  ret <2 x float> %r
}
