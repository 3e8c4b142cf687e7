declare hidden i32 @answer()

define amdgpu_kernel void @kernel(ptr addrspace(1) %out) {
  %value = call i32 @answer()
  store i32 %value, ptr addrspace(1) %out
  ret void
}
