; What all lanes share stays on the scalar unit, and independent singles share an instruction.
; RUN: llc -mcpu=gfx942 %s | filecheck %s --check-prefixes=CHECK,CDNA3
; RUN: llc -mcpu=gfx1201 %s | filecheck %s --check-prefixes=CHECK,RDNA4

; CHECK-LABEL: quotient:
; CHECK: v_rcp_iflag_f32
; CHECK-NOT: v_mul_hi
; CHECK: s_mul_hi_u32
; CHECK: {{s_addc_u32|s_add_co_ci_u32}}
define i32 @quotient(i32 inreg %a, i32 inreg %b) {
  %q = udiv i32 %a, %b
  ret i32 %q
}

; CHECK-LABEL: scale:
; CDNA3: v_mul_f32
; RDNA4: s_mul_f32
; RDNA4: s_cmp_lt_f32
define float @scale(float inreg %a, float inreg %b) {
  %p = fmul float %a, %b
  %less = fcmp olt float %p, %b
  %r = select i1 %less, float %a, float %p
  ret float %r
}

; CHECK-LABEL: pairs:
; CDNA3: v_pk_mul_f32
; CDNA3: v_pk_add_f32 {{.*}} neg_lo:[0,1] neg_hi:[0,1]
define void @pairs(ptr addrspace(1) %p) {
  %v = load <4 x float>, ptr addrspace(1) %p
  %a = extractelement <4 x float> %v, i32 0
  %b = extractelement <4 x float> %v, i32 1
  %c = extractelement <4 x float> %v, i32 2
  %d = extractelement <4 x float> %v, i32 3
  %ac = fmul float %a, %c
  %x = fsub float %ac, %a
  %bd = fmul float %b, %d
  %y = fsub float %bd, %b
  %r0 = insertelement <2 x float> poison, float %x, i32 0
  %r1 = insertelement <2 x float> %r0, float %y, i32 1
  store <2 x float> %r1, ptr addrspace(1) %p
  ret void
}
