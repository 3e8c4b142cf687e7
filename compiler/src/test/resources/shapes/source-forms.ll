; Instructions pick bytes, halves and other lanes from their sources, and clamp their results.
; RUN: llc -mcpu=gfx900 %s | filecheck %s --check-prefixes=CHECK,GFX9
; RUN: llc -mcpu=gfx1100 %s | filecheck %s --check-prefixes=CHECK,GFX11

; CHECK-LABEL: byte:
; GFX9: v_add_u32_sdwa v0, v1, v0 {{.*}} src1_sel:BYTE_2
; GFX11: v_bfe_u32
define i32 @byte(i32 %x, i32 %y) {
  %shifted = lshr i32 %x, 16
  %byte = and i32 %shifted, 255
  %sum = add i32 %byte, %y
  ret i32 %sum
}

; CHECK-LABEL: high_half:
; GFX9: v_cvt_f32_f16_sdwa v0, v0 {{.*}} src0_sel:WORD_1
; GFX11: v_cvt_f32_f16_e64 v0, v0{{.*}}op_sel:[1,0]
define float @high_half(<2 x half> %pair) {
  %high = extractelement <2 x half> %pair, i32 1
  %wide = fpext half %high to float
  ret float %wide
}

; CHECK-LABEL: swapped:
; CHECK: v_pk_add_f16 v0, v0, v1 op_sel:[1,0] op_sel_hi:[0,1]
define <2 x half> @swapped(<2 x half> %a, <2 x half> %b) {
  %swapped = shufflevector <2 x half> %a, <2 x half> poison, <2 x i32> <i32 1, i32 0>
  %sum = fadd <2 x half> %swapped, %b
  ret <2 x half> %sum
}

; CHECK-LABEL: interleaved:
; CHECK: 0x5010400
; CHECK-NOT: v_{{and|or|lshl}}
; CHECK: s_setpc_b64
define i32 @interleaved(i32 %x, i32 %y) {
  %a = bitcast i32 %x to <4 x i8>
  %b = bitcast i32 %y to <4 x i8>
  %mixed = shufflevector <4 x i8> %a, <4 x i8> %b, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  %bits = bitcast <4 x i8> %mixed to i32
  ret i32 %bits
}

; CHECK-LABEL: saturated:
; CHECK: v_mul_f32_e64 v0, v0, v1 clamp
define float @saturated(float %x, float %y) {
  %product = fmul float %x, %y
  %above = call float @llvm.maxnum.f32(float %product, float 0.0)
  %within = call float @llvm.minnum.f32(float %above, float 1.0)
  ret float %within
}

; CHECK-LABEL: other_lane:
; CHECK: v_add_{{(nc_)?}}u32_dpp v0, v0, v0 row_shr:1
define i32 @other_lane(i32 %x) {
  %other = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %x, i32 273, i32 15, i32 15, i1 true)
  %sum = add i32 %x, %other
  ret i32 %sum
}
