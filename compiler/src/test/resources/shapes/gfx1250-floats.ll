; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 %s | filecheck %s

; CHECK-LABEL: one_bfloat:
; CHECK: v_pk_add_bf16 v0, v0, v1 op_sel:[0,1] neg_lo:[0,1] neg_hi:[0,1]
; CHECK-NEXT: s_set_pc_i64
define bfloat @one_bfloat(bfloat %a, <2 x bfloat> %pair) {
  %b = extractelement <2 x bfloat> %pair, i32 1
  %r = fsub bfloat %a, %b
  ret bfloat %r
}

; An inline 2.0 would be in the wrong half.
; CHECK-LABEL: packed_bfloats:
; CHECK: v_pk_fma_bf16 v0, v0, {{s[0-9]+|0x40004000}}, v1 neg_lo:[1,0,0] neg_hi:[1,0,0]
; CHECK: v_pk_max_num_bf16 v0, v0, 0
define <2 x bfloat> @packed_bfloats(<2 x bfloat> %a, <2 x bfloat> %b) {
  %minus = fneg <2 x bfloat> %a
  %sum = call <2 x bfloat> @llvm.fma.v2bf16(<2 x bfloat> %minus, <2 x bfloat> splat (bfloat 2.0), <2 x bfloat> %b)
  %r = call <2 x bfloat> @llvm.maxnum.v2bf16(<2 x bfloat> %sum, <2 x bfloat> zeroinitializer)
  ret <2 x bfloat> %r
}

; CHECK-LABEL: mixed_bfloats:
; CHECK: v_fma_mixlo_bf16 v0, v0, v0, v1 op_sel:[0,1,0] op_sel_hi:[1,1,0]
; CHECK-NEXT: s_set_pc_i64
define bfloat @mixed_bfloats(<2 x bfloat> %pair, float %c) {
  %a = extractelement <2 x bfloat> %pair, i32 0
  %b = extractelement <2 x bfloat> %pair, i32 1
  %x = fpext bfloat %a to float
  %y = fpext bfloat %b to float
  %sum = call float @llvm.fma.f32(float %x, float %y, float %c)
  %r = fptrunc float %sum to bfloat
  ret bfloat %r
}

; CHECK-LABEL: roots_of_bfloats:
; CHECK-DAG: v_sqrt_f32
; CHECK-DAG: v_rsq_bf16
define bfloat @roots_of_bfloats(bfloat %a, bfloat %b) {
  %exact = call bfloat @llvm.sqrt.bf16(bfloat %a)
  %near = call afn bfloat @llvm.sqrt.bf16(bfloat %b)
  %inverse = fdiv afn bfloat 1.0, %near
  %r = fadd bfloat %exact, %inverse
  ret bfloat %r
}

; Only the first of two SGPRs would be read.
; CHECK-LABEL: scalar_pairs:
; CHECK: v_pk_mul_f32 v[0:1], v[0:1], v[2:3]{{$}}
; CHECK: v_pk_add_f32 v[0:1], v[0:1], 0x40400000 op_sel_hi:[1,0]
define <2 x float> @scalar_pairs(<2 x float> %a, <2 x float> inreg %b) {
  %product = fmul <2 x float> %a, %b
  %r = fadd <2 x float> %product, splat (float 3.0)
  ret <2 x float> %r
}

; CHECK-LABEL: extremes:
; CHECK-DAG: v_pk_minimum3_f16
; CHECK-DAG: v_minimummaximum_f32
define {<2 x half>, float} @extremes(<2 x half> %a, <2 x half> %b, <2 x half> %c, float %x, float %y, float %z) {
  %ab = call <2 x half> @llvm.minimum.v2f16(<2 x half> %a, <2 x half> %b)
  %abc = call <2 x half> @llvm.minimum.v2f16(<2 x half> %ab, <2 x half> %c)
  %xy = call float @llvm.minimum.f32(float %x, float %y)
  %xyz = call float @llvm.maximum.f32(float %xy, float %z)
  %first = insertvalue {<2 x half>, float} poison, <2 x half> %abc, 0
  %r = insertvalue {<2 x half>, float} %first, float %xyz, 1
  ret {<2 x half>, float} %r
}

; The packed conversion ignores the rounding mode.
; CHECK-LABEL: conversions_in_a_mode:
; CHECK-NOT: v_cvt_pk_f16_f32
; CHECK: s_set_pc_i64
define <2 x half> @conversions_in_a_mode(<2 x float> %a) {
  call void @llvm.amdgcn.s.setreg(i32 6145, i32 15)
  %r = fptrunc <2 x float> %a to <2 x half>
  ret <2 x half> %r
}

; CHECK-LABEL: three_sources_beside_bits:
; CHECK: v_dual_fma_f32 v0, v2, -v0, v3 :: v_dual_bitop2_b32 v1, v4, v1 bitop3:0x14
define {float, i32} @three_sources_beside_bits(float %a, i32 %x, float %b, float %c, i32 %y) {
  %minus = fneg float %a
  %sum = call float @llvm.fma.f32(float %minus, float %b, float %c)
  %bits = xor i32 %x, %y
  %first = insertvalue {float, i32} poison, float %sum, 0
  %r = insertvalue {float, i32} %first, i32 %bits, 1
  ret {float, i32} %r
}

; CHECK-LABEL: double_beside_shift:
; CHECK: v_dual_add_f64 v[0:1], v[0:1], v[4:5] :: v_dual_lshrrev_b32 v2, 3, v2
define {double, i32} @double_beside_shift(double %a, i32 %x, i32 %unused, double %b) {
  %sum = fadd double %a, %b
  %bits = lshr i32 %x, 3
  %first = insertvalue {double, i32} poison, double %sum, 0
  %r = insertvalue {double, i32} %first, i32 %bits, 1
  ret {double, i32} %r
}
