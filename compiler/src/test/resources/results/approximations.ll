; Flags that allow approximation still give nearly the true value. A case has a, b and that value, as floats.
; Each type sets a bit of the result if it is close: half (1) within 2^-9, float (2) and double (4) within 2^-20.

define internal i32 @if_close(float %actual, float %wanted, float %tolerance, i32 %bit) {
  %error = fsub float %actual, %wanted
  %relative = fdiv float %error, %wanted
  %size = call float @llvm.fabs(float %relative)
  %close = fcmp ole float %size, %tolerance
  %result = select i1 %close, i32 %bit, i32 0
  ret i32 %result
}

; CASE quotient: 0x40e00000 0xc0400000 0xc0155555 -> 7
; CASE quotient: 0x3e200000 0x40300000 0x3d68ba2f -> 7
define amdgpu_kernel void @quotient(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %given = load { float, float, float }, ptr addrspace(1) %in
  %a.float = extractvalue { float, float, float } %given, 0
  %b.float = extractvalue { float, float, float } %given, 1
  %wanted = extractvalue { float, float, float } %given, 2
  %a.half = fptrunc float %a.float to half
  %b.half = fptrunc float %b.float to half
  %result.half = fdiv afn half %a.half, %b.half
  %back.half = fpext half %result.half to float
  %bit.half = call i32 @if_close(float %back.half, float %wanted, float 0x3F60000000000000, i32 1)
  %result.float = fdiv afn float %a.float, %b.float
  %bit.float = call i32 @if_close(float %result.float, float %wanted, float 0x3EB0000000000000, i32 2)
  %a.double = fpext float %a.float to double
  %b.double = fpext float %b.float to double
  %result.double = fdiv afn double %a.double, %b.double
  %back.double = fptrunc double %result.double to float
  %bit.double = call i32 @if_close(float %back.double, float %wanted, float 0x3EB0000000000000, i32 4)
  %with.float = or i32 %bit.half, %bit.float
  %with.double = or i32 %with.float, %bit.double
  store i32 %with.double, ptr addrspace(1) %out
  ret void
}

; CASE near_quotient: 0x40e00000 0xc0400000 0xc0155555 -> 2
; CASE near_quotient: 0x3e200000 0x40300000 0x3d68ba2f -> 2
define amdgpu_kernel void @near_quotient(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %given = load { float, float, float }, ptr addrspace(1) %in
  %a.float = extractvalue { float, float, float } %given, 0
  %b.float = extractvalue { float, float, float } %given, 1
  %wanted = extractvalue { float, float, float } %given, 2
  %result.float = fdiv float %a.float, %b.float, !fpmath !{float 2.5}
  %bit.float = call i32 @if_close(float %result.float, float %wanted, float 0x3EB0000000000000, i32 2)
  store i32 %bit.float, ptr addrspace(1) %out
  ret void
}

; CASE reciprocal: 0x40e00000 0xc0400000 0xbeaaaaab -> 7
; CASE reciprocal: 0x3e200000 0x40300000 0x3eba2e8c -> 7
define amdgpu_kernel void @reciprocal(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %given = load { float, float, float }, ptr addrspace(1) %in
  %a.float = extractvalue { float, float, float } %given, 0
  %b.float = extractvalue { float, float, float } %given, 1
  %wanted = extractvalue { float, float, float } %given, 2
  %b.half = fptrunc float %b.float to half
  %result.half = fdiv afn arcp half 1.0, %b.half
  %back.half = fpext half %result.half to float
  %bit.half = call i32 @if_close(float %back.half, float %wanted, float 0x3F60000000000000, i32 1)
  %result.float = fdiv afn arcp float 1.0, %b.float
  %bit.float = call i32 @if_close(float %result.float, float %wanted, float 0x3EB0000000000000, i32 2)
  %b.double = fpext float %b.float to double
  %result.double = fdiv afn arcp double 1.0, %b.double
  %back.double = fptrunc double %result.double to float
  %bit.double = call i32 @if_close(float %back.double, float %wanted, float 0x3EB0000000000000, i32 4)
  %with.float = or i32 %bit.half, %bit.float
  %with.double = or i32 %with.float, %bit.double
  store i32 %with.double, ptr addrspace(1) %out
  ret void
}

; CASE by_constant: 0x40e00000 0xc0400000 0x40155555 -> 2
; CASE by_constant: 0x3e200000 0x40300000 0x3d555555 -> 2
define amdgpu_kernel void @by_constant(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %given = load { float, float, float }, ptr addrspace(1) %in
  %a.float = extractvalue { float, float, float } %given, 0
  %b.float = extractvalue { float, float, float } %given, 1
  %wanted = extractvalue { float, float, float } %given, 2
  %result.float = fdiv arcp float %a.float, 3.0
  %bit.float = call i32 @if_close(float %result.float, float %wanted, float 0x3EB0000000000000, i32 2)
  store i32 %bit.float, ptr addrspace(1) %out
  ret void
}

; CASE root: 0x40e00000 0xc0400000 0x402953fd -> 7
; CASE root: 0x3e200000 0x40300000 0x3eca62c2 -> 7
define amdgpu_kernel void @root(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %given = load { float, float, float }, ptr addrspace(1) %in
  %a.float = extractvalue { float, float, float } %given, 0
  %b.float = extractvalue { float, float, float } %given, 1
  %wanted = extractvalue { float, float, float } %given, 2
  %a.half = fptrunc float %a.float to half
  %result.half = call afn half @llvm.sqrt(half %a.half)
  %back.half = fpext half %result.half to float
  %bit.half = call i32 @if_close(float %back.half, float %wanted, float 0x3F60000000000000, i32 1)
  %result.float = call afn float @llvm.sqrt(float %a.float)
  %bit.float = call i32 @if_close(float %result.float, float %wanted, float 0x3EB0000000000000, i32 2)
  %a.double = fpext float %a.float to double
  %result.double = call afn double @llvm.sqrt(double %a.double)
  %back.double = fptrunc double %result.double to float
  %bit.double = call i32 @if_close(float %back.double, float %wanted, float 0x3EB0000000000000, i32 4)
  %with.float = or i32 %bit.half, %bit.float
  %with.double = or i32 %with.float, %bit.double
  store i32 %with.double, ptr addrspace(1) %out
  ret void
}

; CASE reciprocal_root: 0x40e00000 0xc0400000 0xbec1848f -> 7
; CASE reciprocal_root: 0x3e200000 0x40300000 0xc021e89b -> 7
define amdgpu_kernel void @reciprocal_root(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %given = load { float, float, float }, ptr addrspace(1) %in
  %a.float = extractvalue { float, float, float } %given, 0
  %b.float = extractvalue { float, float, float } %given, 1
  %wanted = extractvalue { float, float, float } %given, 2
  %a.half = fptrunc float %a.float to half
  %step.half = call fast half @llvm.sqrt(half %a.half)
  %result.half = fdiv fast half -1.0, %step.half
  %back.half = fpext half %result.half to float
  %bit.half = call i32 @if_close(float %back.half, float %wanted, float 0x3F60000000000000, i32 1)
  %step.float = call fast float @llvm.sqrt(float %a.float)
  %result.float = fdiv fast float -1.0, %step.float
  %bit.float = call i32 @if_close(float %result.float, float %wanted, float 0x3EB0000000000000, i32 2)
  %a.double = fpext float %a.float to double
  %step.double = call fast double @llvm.sqrt(double %a.double)
  %result.double = fdiv fast double -1.0, %step.double
  %back.double = fptrunc double %result.double to float
  %bit.double = call i32 @if_close(float %back.double, float %wanted, float 0x3EB0000000000000, i32 4)
  %with.float = or i32 %bit.half, %bit.float
  %with.double = or i32 %with.float, %bit.double
  store i32 %with.double, ptr addrspace(1) %out
  ret void
}

; CASE exp: 0x40e00000 0xc0400000 0x3d4bed86 -> 3
; CASE exp: 0x3e200000 0x40300000 0x417a4838 -> 3
define amdgpu_kernel void @exp(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %given = load { float, float, float }, ptr addrspace(1) %in
  %a.float = extractvalue { float, float, float } %given, 0
  %b.float = extractvalue { float, float, float } %given, 1
  %wanted = extractvalue { float, float, float } %given, 2
  %b.half = fptrunc float %b.float to half
  %result.half = call afn half @llvm.exp(half %b.half)
  %back.half = fpext half %result.half to float
  %bit.half = call i32 @if_close(float %back.half, float %wanted, float 0x3F60000000000000, i32 1)
  %result.float = call afn float @llvm.exp(float %b.float)
  %bit.float = call i32 @if_close(float %result.float, float %wanted, float 0x3EB0000000000000, i32 2)
  %with.float = or i32 %bit.half, %bit.float
  store i32 %with.float, ptr addrspace(1) %out
  ret void
}

; CASE exp10: 0x40e00000 0xc0400000 0x3a83126f -> 2
; CASE exp10: 0x3e200000 0x40300000 0x440c95d8 -> 2
define amdgpu_kernel void @exp10(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %given = load { float, float, float }, ptr addrspace(1) %in
  %a.float = extractvalue { float, float, float } %given, 0
  %b.float = extractvalue { float, float, float } %given, 1
  %wanted = extractvalue { float, float, float } %given, 2
  %result.float = call afn float @llvm.exp10(float %b.float)
  %bit.float = call i32 @if_close(float %result.float, float %wanted, float 0x3EB0000000000000, i32 2)
  store i32 %bit.float, ptr addrspace(1) %out
  ret void
}

; CASE log: 0x40e00000 0xc0400000 0x3ff91395 -> 3
; CASE log: 0x3e200000 0x40300000 0xbfed9b2c -> 3
define amdgpu_kernel void @log(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %given = load { float, float, float }, ptr addrspace(1) %in
  %a.float = extractvalue { float, float, float } %given, 0
  %b.float = extractvalue { float, float, float } %given, 1
  %wanted = extractvalue { float, float, float } %given, 2
  %a.half = fptrunc float %a.float to half
  %result.half = call afn half @llvm.log(half %a.half)
  %back.half = fpext half %result.half to float
  %bit.half = call i32 @if_close(float %back.half, float %wanted, float 0x3F60000000000000, i32 1)
  %result.float = call afn float @llvm.log(float %a.float)
  %bit.float = call i32 @if_close(float %result.float, float %wanted, float 0x3EB0000000000000, i32 2)
  %with.float = or i32 %bit.half, %bit.float
  store i32 %with.float, ptr addrspace(1) %out
  ret void
}

; CASE log10: 0x40e00000 0xc0400000 0x3f585858 -> 2
; CASE log10: 0x3e200000 0x40300000 0xbf4e61d0 -> 2
define amdgpu_kernel void @log10(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %given = load { float, float, float }, ptr addrspace(1) %in
  %a.float = extractvalue { float, float, float } %given, 0
  %b.float = extractvalue { float, float, float } %given, 1
  %wanted = extractvalue { float, float, float } %given, 2
  %result.float = call afn float @llvm.log10(float %a.float)
  %bit.float = call i32 @if_close(float %result.float, float %wanted, float 0x3EB0000000000000, i32 2)
  store i32 %bit.float, ptr addrspace(1) %out
  ret void
}
