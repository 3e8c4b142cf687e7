; Before gfx9 the apertures come from the implicit arguments, which a cast must therefore ask for.

@shared = addrspace(3) global [2 x i32] poison

; CASE local_and_back: 4 -> 4
define amdgpu_kernel void @local_and_back(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %offset = load i32, ptr addrspace(1) %in
  %local = getelementptr i8, ptr addrspace(3) @shared, i32 %offset
  %flat = call ptr @llvm.amdgcn.addrspacecast.nonnull.p0.p3(ptr addrspace(3) %local)
  %address = ptrtoint ptr %flat to i64
  %low = trunc i64 %address to i32
  store i32 %low, ptr addrspace(1) %out
  ret void
}

; The callee's high bits hold, though it asks to be inlined in a kernel that states others.
; CASE high_bits_of_callee: 0x1234 -> 0x1234 0xabcd0000
define amdgpu_kernel void @high_bits_of_callee(ptr addrspace(1) %out, ptr addrspace(1) %in) "amdgpu-32bit-address-high-bits"="7" {
  %narrow = load ptr addrspace(6), ptr addrspace(1) %in
  %wide = call ptr @widened(ptr addrspace(6) %narrow)
  store ptr %wide, ptr addrspace(1) %out
  ret void
}

define internal ptr @widened(ptr addrspace(6) %narrow) alwaysinline "amdgpu-32bit-address-high-bits"="0xabcd0000" {
  %wide = addrspacecast ptr addrspace(6) %narrow to ptr
  ret ptr %wide
}
