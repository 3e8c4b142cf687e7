; The same sum, 1.0 plus a tiny number, before and after a change of mode. The mode that is set is read back.

; CASE set_rounding: 2 -> 0x3f800000 0x3f800001 2
; CASE set_rounding: 0 -> 0x3f800000 0x3f800000 0
; CASE set_rounding: 3 -> 0x3f800000 0x3f800000 3
; Floats round upwards, and doubles to the nearest.
; CASE set_rounding: 11 -> 0x3f800000 0x3f800001 11
define amdgpu_kernel void @set_rounding(ptr addrspace(1) %out, ptr addrspace(1) %in) strictfp {
  %mode = load i32, ptr addrspace(1) %in
  %before = call float @llvm.experimental.constrained.fadd(float 1.0, float 0x3E00000000000000, metadata !"round.dynamic", metadata !"fpexcept.ignore")
  call void @llvm.set.rounding(i32 %mode)
  %after = call float @llvm.experimental.constrained.fadd(float 1.0, float 0x3E00000000000000, metadata !"round.dynamic", metadata !"fpexcept.ignore")
  %read = call i32 @llvm.get.rounding()
  call void @llvm.set.rounding(i32 1)
  %first = insertvalue { float, float, i32 } poison, float %before, 0
  %second = insertvalue { float, float, i32 } %first, float %after, 1
  %all = insertvalue { float, float, i32 } %second, i32 %read, 2
  store { float, float, i32 } %all, ptr addrspace(1) %out
  ret void
}

; CASE saved_modes: 3 -> 1
define amdgpu_kernel void @saved_modes(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %mode = load i32, ptr addrspace(1) %in
  %saved = call i32 @llvm.get.fpmode()
  call void @llvm.set.rounding(i32 %mode)
  call void @llvm.set.fpmode(i32 %saved)
  %read = call i32 @llvm.get.rounding()
  store i32 %read, ptr addrspace(1) %out
  ret void
}

define internal void @set(i32 %mode) noinline {
  call void @llvm.set.rounding(i32 %mode)
  ret void
}

define internal float @sum(float %a, float %b) {
  %sum = fadd float %a, %b
  ret float %sum
}

; One sum has two values, though other functions set the modes and add.
; CASE through_calls: 0x3f800000 0x30000000 -> 0x3f800001 0x3f800000
define amdgpu_kernel void @through_calls(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %pair = load <2 x float>, ptr addrspace(1) %in, align 4
  %a = extractelement <2 x float> %pair, i32 0
  %b = extractelement <2 x float> %pair, i32 1
  call void @set(i32 2)
  %up = call float @sum(float %a, float %b)
  call void @set(i32 3)
  %down = call float @sum(float %a, float %b)
  call void @set(i32 1)
  %first = insertelement <2 x float> poison, float %up, i32 0
  %both = insertelement <2 x float> %first, float %down, i32 1
  store <2 x float> %both, ptr addrspace(1) %out, align 4
  ret void
}

; Adding -0 is no identity when rounding downwards.
; CASE zero_sum: 0 -> 0x80000000
define amdgpu_kernel void @zero_sum(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %zero = load float, ptr addrspace(1) %in
  call void @llvm.set.rounding(i32 3)
  %sum = fadd float %zero, -0.0
  store float %sum, ptr addrspace(1) %out
  ret void
}

; Rounding to a float first would make these ties. The second addend is lost even in a double.
; CASE fused_bfloat: 0x3fc0 0xcf01 0x3fc0 -> 0xcf41
; CASE fused_bfloat: 0x3fc0 0xcf01 0x0100 -> 0xcf41
define amdgpu_kernel void @fused_bfloat(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %all = load <6 x bfloat>, ptr addrspace(1) %in, align 4
  %a = extractelement <6 x bfloat> %all, i32 0
  %b = extractelement <6 x bfloat> %all, i32 2
  %c = extractelement <6 x bfloat> %all, i32 4
  %result = call bfloat @llvm.fma.bf16(bfloat %a, bfloat %b, bfloat %c)
  store bfloat %result, ptr addrspace(1) %out
  ret void
}
