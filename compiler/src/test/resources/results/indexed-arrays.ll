; An array that is too long for registers is written in wide pieces and read in narrow ones, and the reverse.

; CASE mixed_sizes x3: 3 11 0 -> 0x00040003 0x00010002 0x000c000b 0x00010002 0x00010000 0x00010002
define amdgpu_kernel void @mixed_sizes(ptr addrspace(1) %out, ptr addrspace(1) %in) "amdgpu-flat-work-group-size"="1,256" {
  %array = alloca [48 x i16], align 8, addrspace(5)
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %item
  %index = load i32, ptr addrspace(1) %from
  %short = trunc i32 %index to i16
  %next = add i16 %short, 1
  %group = getelementptr [4 x i16], ptr addrspace(5) %array, i32 %index
  store <4 x i16> <i16 9, i16 9, i16 2, i16 1>, ptr addrspace(5) %group, align 8
  %place = shl i32 %index, 2
  %first = getelementptr i16, ptr addrspace(5) %array, i32 %place
  %second = getelementptr i16, ptr addrspace(5) %first, i32 1
  store i16 %short, ptr addrspace(5) %first
  store i16 %next, ptr addrspace(5) %second
  %whole = load i64, ptr addrspace(5) %first, align 8
  %to = getelementptr i64, ptr addrspace(1) %out, i32 %item
  store i64 %whole, ptr addrspace(1) %to
  ret void
}

; The index is negative, and the base lies beyond the element.
; CASE backwards: -2 7 8 -> 7
define amdgpu_kernel void @backwards(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %item
  %index = load i32, ptr addrspace(1) %from
  %end = getelementptr i32, ptr addrspace(1) %in, i32 3
  %at = getelementptr i32, ptr addrspace(1) %end, i32 %index
  %value = load i32, ptr addrspace(1) %at
  store i32 %value, ptr addrspace(1) %out
  ret void
}
