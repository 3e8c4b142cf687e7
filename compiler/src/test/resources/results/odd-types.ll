; The sizes and strides of i1, of vectors of odd elements, of padding and of empty types.

@ends_empty = internal addrspace(4) constant { i32, i8, {} } { i32 1, i8 2, {} zeroinitializer }
@odd = internal addrspace(1) global <4 x i24> <i24 1, i24 2, i24 3, i24 4>
@third = internal addrspace(1) global ptr addrspace(1) getelementptr (<4 x i24>, ptr addrspace(1) @odd, i32 0, i32 2)
@static = internal addrspace(3) global [4 x i32] poison

; CASE packed_elements: 2 -> 0 0x90000 3
define amdgpu_kernel void @packed_elements(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %i = load i32, ptr addrspace(1) %in
  %at = getelementptr <4 x i24>, ptr addrspace(1) %out, i32 0, i32 %i
  store i8 9, ptr addrspace(1) %at
  %pointer = load volatile ptr addrspace(1), ptr addrspace(1) @third
  %byte = load i8, ptr addrspace(1) %pointer
  %last = getelementptr i8, ptr addrspace(1) %out, i32 8
  store i8 %byte, ptr addrspace(1) %last
  ret void
}

; CASE empty_member: 0 -> 1 2
define amdgpu_kernel void @empty_member(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %all = load i64, ptr addrspace(4) @ends_empty, align 4
  %known = and i64 %all, 1099511627775
  store i64 %known, ptr addrspace(1) %out
  ret void
}

; The second index moves nothing.
; CASE empty_element: 1 0 10 11 12 -> 10
define amdgpu_kernel void @empty_element(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %i = load i64, ptr addrspace(1) %in
  %next = add nuw i64 %i, 1
  %at = getelementptr { i32, [4 x {}] }, ptr addrspace(1) %in, i64 %next, i32 1, i64 %next
  %before = getelementptr i8, ptr addrspace(1) %at, i64 -4
  %value = load i32, ptr addrspace(1) %before
  store i32 %value, ptr addrspace(1) %out
  ret void
}

; CASE other_slot: 1 -> 200 0x12345678
define amdgpu_kernel void @other_slot(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %choice = load i32, ptr addrspace(1) %in
  %a = alloca i8, addrspace(5)
  %b = alloca i8, addrspace(5)
  %c = alloca i64, addrspace(5)
  %d = alloca i64, addrspace(5)
  store i8 200, ptr addrspace(5) %b
  store i64 305419896, ptr addrspace(5) %d
  %first = icmp ne i32 %choice, 0
  %byte = select i1 %first, ptr addrspace(5) %a, ptr addrspace(5) %b
  %padded = select i1 %first, ptr addrspace(5) %c, ptr addrspace(5) %d
  store i1 true, ptr addrspace(5) %byte
  store { i8, i32 } zeroinitializer, ptr addrspace(5) %padded
  %kept = load i8, ptr addrspace(5) %b
  store i8 %kept, ptr addrspace(1) %out
  %whole = load i32, ptr addrspace(5) %d
  %second = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %whole, ptr addrspace(1) %second
  ret void
}
