; Inline assembly that branches, or leans on other assembly, is passed on as text.

module asm ".macro double_it register"
module asm "s_lshl_b32 \5Cregister, \5Cregister, 1"
module asm ".endm"

; Two copies of a loop that doubles a number so many times.
; CASE loops: 3 -> 64
; CASE loops: 1 -> 4
define amdgpu_kernel void @loops(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %count = load i32, ptr addrspace(1) %in
  %first = call { i32, i32 } asm "again${:uid}:\0A double_it $0\0A s_sub_u32 $1, $1, 1\0A s_cmp_lg_u32 $1, 0\0A s_cbranch_scc1 again${:uid}", "=s,=s,0,1,~{scc}"(i32 1, i32 %count)
  %half = extractvalue { i32, i32 } %first, 0
  %second = call { i32, i32 } asm "again${:uid}:\0A double_it $0\0A s_sub_u32 $1, $1, 1\0A s_cmp_lg_u32 $1, 0\0A s_cbranch_scc1 again${:uid}", "=s,=s,0,1,~{scc}"(i32 %half, i32 %count)
  %whole = extractvalue { i32, i32 } %second, 0
  store i32 %whole, ptr addrspace(1) %out
  ret void
}

; CASE label_elsewhere: 7 -> 7
define amdgpu_kernel void @label_elsewhere(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %value = load i32, ptr addrspace(1) %in
  %same = call i32 asm sideeffect "s_branch .Lpast\0A v_mov_b32 $0, 0", "=v,0"(i32 %value)
  call void asm sideeffect ".Lpast:", ""()
  store i32 %same, ptr addrspace(1) %out
  ret void
}

; CASE m0_round_trip: 1234 -> 1234
define amdgpu_kernel void @m0_round_trip(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %value = load i32, ptr addrspace(1) %in
  call void @llvm.write_register.i32(metadata !0, i32 %value)
  %read = call i32 @llvm.read_register.i32(metadata !0)
  store i32 %read, ptr addrspace(1) %out
  ret void
}

!0 = !{!"m0"}
