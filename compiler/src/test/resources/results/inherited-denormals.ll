; A callee divides exactly though its caller flushes denormals, and leaves the mode as it found it.
; These quotients are one ulp too low if their residuals are flushed.

; CASE calls_dynamic: 0x0c6b11a5 0x2579f27d -> 0x2670c2ec 0xc0
define amdgpu_kernel void @calls_dynamic(ptr addrspace(1) %out, ptr addrspace(1) %in) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %given = load <2 x float>, ptr addrspace(1) %in, align 4
  %a = extractelement <2 x float> %given, i32 0
  %b = extractelement <2 x float> %given, i32 1
  %quotient = call float @dynamic(float %a, float %b)
  %mode = call i32 @llvm.get.fpmode()
  %denormals = and i32 %mode, 240
  %first = insertvalue { float, i32 } poison, float %quotient, 0
  %both = insertvalue { float, i32 } %first, i32 %denormals, 1
  store { float, i32 } %both, ptr addrspace(1) %out
  ret void
}

; CASE calls_unstated: 0x0cab15ec 0x2fafa5e1 -> 0x1c7959c0 0xc0
define amdgpu_kernel void @calls_unstated(ptr addrspace(1) %out, ptr addrspace(1) %in) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %given = load <2 x float>, ptr addrspace(1) %in, align 4
  %a = extractelement <2 x float> %given, i32 0
  %b = extractelement <2 x float> %given, i32 1
  %quotient = call float @unstated(float %a, float %b)
  %mode = call i32 @llvm.get.fpmode()
  %denormals = and i32 %mode, 240
  %first = insertvalue { float, i32 } poison, float %quotient, 0
  %both = insertvalue { float, i32 } %first, i32 %denormals, 1
  store { float, i32 } %both, ptr addrspace(1) %out
  ret void
}

define float @dynamic(float %a, float %b) noinline "denormal-fp-math"="dynamic,dynamic" {
  %quotient = fdiv float %a, %b
  ret float %quotient
}

define float @unstated(float %a, float %b) noinline {
  %quotient = call float @unstated_too(float %a, float %b)
  ret float %quotient
}

define float @unstated_too(float %a, float %b) noinline {
  %quotient = fdiv float %a, %b
  ret float %quotient
}
