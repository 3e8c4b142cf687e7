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
