; A wish for many waves leaves too few registers for these values, so some are spilled. That must not be refused.

; CASE crowded: 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 -> 0 3 6 9 12 15 18 21 24 27 30 33 36 39 42 45
define amdgpu_kernel void @crowded(ptr addrspace(1) %out, ptr addrspace(1) %in) "amdgpu-waves-per-eu"="10" {
  %a = load volatile <16 x i32>, ptr addrspace(1) %in
  %b = load volatile <16 x i32>, ptr addrspace(1) %in
  %c = load volatile <16 x i32>, ptr addrspace(1) %in
  %ab = add <16 x i32> %a, %b
  %sum = add <16 x i32> %ab, %c
  store <16 x i32> %sum, ptr addrspace(1) %out
  ret void
}
