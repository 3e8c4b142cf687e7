; Narrowed division and rounding by hand must hold at the edges of their ranges.

; CASE signed_bytes: -128 -1 -> 128
; CASE signed_bytes: -128 127 -> -1
; CASE signed_bytes: 127 -128 -> 0
define amdgpu_kernel void @signed_bytes(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %a = load i32, ptr addrspace(1) %in
  %second = getelementptr i32, ptr addrspace(1) %in, i32 1
  %b = load i32, ptr addrspace(1) %second
  %a8 = trunc i32 %a to i8
  %b8 = trunc i32 %b to i8
  %x = sext i8 %a8 to i32
  %y = sext i8 %b8 to i32
  %result = sdiv i32 %x, %y
  store i32 %result, ptr addrspace(1) %out
  ret void
}

; CASE masked_to_24_bits: 16777214 3 -> 5592404
; CASE masked_to_24_bits: 16777215 1 -> 16777215
define amdgpu_kernel void @masked_to_24_bits(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %a = load i32, ptr addrspace(1) %in
  %second = getelementptr i32, ptr addrspace(1) %in, i32 1
  %b = load i32, ptr addrspace(1) %second
  %x = and i32 %a, 16777215
  %y = and i32 %b, 16777215
  %result = udiv i32 %x, %y
  store i32 %result, ptr addrspace(1) %out
  ret void
}

; CASE extended_dwords: 0x80000000 0 -1 0 -> 0x80000000 0
define amdgpu_kernel void @extended_dwords(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %a = load i64, ptr addrspace(1) %in
  %second = getelementptr i64, ptr addrspace(1) %in, i32 1
  %b = load i64, ptr addrspace(1) %second
  %a32 = trunc i64 %a to i32
  %b32 = trunc i64 %b to i32
  %x = sext i32 %a32 to i64
  %y = sext i32 %b32 to i64
  %result = sdiv i64 %x, %y
  store i64 %result, ptr addrspace(1) %out
  ret void
}

; -0.29 gives -0.0.
; CASE ceiling: 0x28f5c28f 0xbfd28f5c -> 0x0 0x80000000
define amdgpu_kernel void @ceiling(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %a = load double, ptr addrspace(1) %in
  %result = call double @llvm.ceil.f64(double %a)
  store double %result, ptr addrspace(1) %out
  ret void
}

; -2e-80 gives -1.0.
; CASE floor: 0x174d6123 0xaf62f8ac -> 0x0 0xbff00000
define amdgpu_kernel void @floor(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %a = load double, ptr addrspace(1) %in
  %result = call double @llvm.floor.f64(double %a)
  store double %result, ptr addrspace(1) %out
  ret void
}

; 0.0 - 0.0 is +0.0, so the subtraction is no negation, and -0.0 plus it is +0.0.
; CASE zero_minus_zero: 0x80000000 0 -> 0
define amdgpu_kernel void @zero_minus_zero(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %a = load float, ptr addrspace(1) %in
  %second = getelementptr float, ptr addrspace(1) %in, i32 1
  %b = load float, ptr addrspace(1) %second
  %difference = fsub float 0.0, %b
  %result = fadd float %a, %difference
  store float %result, ptr addrspace(1) %out
  ret void
}

; Low and high dwords of a dividend and a divisor, then of the quotient and the remainder. Lanes take different paths.
; CASE wide_division x3: 100 0 7 0  5 1 2 0  9 0 3 1 -> 14 0 2 0  0x80000002 0 1 0  0 0 9 0
define amdgpu_kernel void @wide_division(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr <2 x i64>, ptr addrspace(1) %in, i32 %id
  %pair = load <2 x i64>, ptr addrspace(1) %from
  %a = extractelement <2 x i64> %pair, i32 0
  %b = extractelement <2 x i64> %pair, i32 1
  %quotient = udiv i64 %a, %b
  %remainder = urem i64 %a, %b
  %first = insertelement <2 x i64> poison, i64 %quotient, i32 0
  %both = insertelement <2 x i64> %first, i64 %remainder, i32 1
  %to = getelementptr <2 x i64>, ptr addrspace(1) %out, i32 %id
  store <2 x i64> %both, ptr addrspace(1) %to
  ret void
}

; The divisor's low dword is zero.
; CASE short_dividend: 9 0 1 -> 9
define amdgpu_kernel void @short_dividend(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %short = load i32, ptr addrspace(1) %in
  %from = getelementptr i32, ptr addrspace(1) %in, i32 1
  %b = load i64, ptr addrspace(1) %from, align 4
  %a = zext i32 %short to i64
  %remainder = urem i64 %a, %b
  %low = trunc i64 %remainder to i32
  store i32 %low, ptr addrspace(1) %out
  ret void
}

@sized_lds = internal addrspace(3) global [4 x i32] poison, align 4
@dynamic_lds = internal addrspace(3) global [0 x i32] poison, align 4
@same_dynamic_lds = internal addrspace(3) global [0 x i32] poison, align 4

; A defined array of no size is dynamic LDS too.
; CASE defined_dynamic_lds: 0 -> 0
define amdgpu_kernel void @defined_dynamic_lds(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %distance = sub i32 ptrtoint (ptr addrspace(3) @dynamic_lds to i32), ptrtoint (ptr addrspace(3) @sized_lds to i32)
  %isInside = icmp ult i32 %distance, 16
  %differs = icmp ne i32 ptrtoint (ptr addrspace(3) @dynamic_lds to i32), ptrtoint (ptr addrspace(3) @same_dynamic_lds to i32)
  %either = or i1 %isInside, %differs
  %flag = zext i1 %either to i32
  store i32 %flag, ptr addrspace(1) %out
  ret void
}
