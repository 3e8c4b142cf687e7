; A byval argument is a copy of every byte, since the padding of its type may hold another member of a union.
; ONLY gfx803 gfx942 gfx1100

define internal i32 @first(i32 %count, ...) noinline {
  %list = alloca ptr, addrspace(5)
  call void @llvm.va_start.p5(ptr addrspace(5) %list)
  %at = load ptr, ptr addrspace(5) %list
  %value = load i32, ptr %at
  ret i32 %value
}

; CASE union: 0x12345678 -> 0x12345678
define amdgpu_kernel void @union(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %x = load i32, ptr addrspace(1) %in
  %union = alloca { i8, i32 }, addrspace(5)
  store i32 %x, ptr addrspace(5) %union
  %value = call i32 (i32, ...) @first(i32 1, ptr addrspace(5) byval({ i8, i32 }) %union)
  store i32 %value, ptr addrspace(1) %out
  ret void
}
