; Arithmetic and literals of 64 bits.
; RUN: llc -mcpu=gfx1250 %s | filecheck %s

; CHECK-LABEL: vector:
; CHECK: v_mul_u64_e32
; CHECK: v_add_nc_u64_e32 {{.*}} 0x123456789a,
; CHECK: v_sub_nc_u64_e32
; CHECK: v_min_i64
define i64 @vector(i64 %a, i64 %b) {
  %product = mul i64 %a, %b
  %sum = add i64 %product, 78187493530
  %difference = sub i64 %sum, %a
  %least = call i64 @llvm.smin.i64(i64 %difference, i64 %b)
  ret i64 %least
}

; CHECK-LABEL: scalar:
; CHECK: s_mul_u64 {{.*}} 0x123456789b
; CHECK: s_add_nc_u64 {{.*}} 0xffffffff
define i64 @scalar(i64 inreg %a) {
  %product = mul i64 %a, 78187493531
  %sum = add i64 %product, 4294967295
  ret i64 %sum
}

; CHECK-LABEL: multiply_adds:
; CHECK: v_mad_u32
; CHECK: v_mad_nc_u64_u32
define i64 @multiply_adds(i32 %a, i32 %b, i32 %c, i64 %d) {
  %product = mul i32 %a, %b
  %sum = add i32 %product, %c
  %left = zext i32 %sum to i64
  %right = zext i32 %a to i64
  %wide = mul i64 %left, %right
  %total = add i64 %wide, %d
  ret i64 %total
}

; CHECK-LABEL: doubles:
; CHECK: v_fmaak_f64 {{.*}} 0x3fb999999999999a
define double @doubles(double %a, double %b) {
  %sum = call double @llvm.fma.f64(double %a, double %b, double 0.1)
  ret double %sum
}
