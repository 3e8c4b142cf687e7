; RUN: llc -mcpu=gfx1100 %s -o - | filecheck %s --check-prefix=SCALAR
; RUN: llc -mcpu=gfx1100 -amdgpu-scalarize-global-loads=false %s -o - | filecheck %s --check-prefix=VECTOR

; SCALAR-NOT: global_load
; SCALAR: s_endpgm

; VECTOR: global_load_b32
; VECTOR-NOT: global_load
; VECTOR: s_endpgm

define amdgpu_kernel void @kernel(ptr addrspace(1) %global, ptr addrspace(4) %constant) {
  %a = load i32, ptr addrspace(1) %global
  %b = load i32, ptr addrspace(4) %constant
  %sum = add i32 %a, %b
  store i32 %sum, ptr addrspace(1) %global
  ret void
}
