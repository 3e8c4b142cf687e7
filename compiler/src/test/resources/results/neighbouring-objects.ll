; Variables in LDS lie side by side, but an access to one says nothing of what may overlap an access to the next.

@first = addrspace(3) global [4 x i32] poison, align 16
@second = addrspace(3) global [4 x i32] poison, align 16

; CASE load_after_store: 0 -> 1 7
define amdgpu_kernel void @load_after_store(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %index = load i32, ptr addrspace(1) %in
  %somewhere = getelementptr i32, ptr addrspace(3) @second, i32 %index
  store volatile i32 1, ptr addrspace(3) @first
  store volatile i32 2, ptr addrspace(3) @second
  %a = load i32, ptr addrspace(3) @first
  store i32 7, ptr addrspace(3) %somewhere
  %b = load i32, ptr addrspace(3) @second
  %low = insertelement <2 x i32> poison, i32 %a, i32 0
  %both = insertelement <2 x i32> %low, i32 %b, i32 1
  store <2 x i32> %both, ptr addrspace(1) %out
  ret void
}

; CASE store_before_load: 0 -> 5
define amdgpu_kernel void @store_before_load(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %index = load i32, ptr addrspace(1) %in
  %somewhere = getelementptr i32, ptr addrspace(3) @second, i32 %index
  store volatile i32 2, ptr addrspace(3) @second
  store i32 1, ptr addrspace(3) @first
  store i32 5, ptr addrspace(3) @second
  %seen = load i32, ptr addrspace(3) %somewhere
  store i32 6, ptr addrspace(3) getelementptr (i32, ptr addrspace(3) @second, i32 1)
  store i32 %seen, ptr addrspace(1) %out
  ret void
}
