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
