; A library's constructors and assembly come along with its functions, and its definition replaces an available one.
; ONLY gfx942 gfx1100

@own = internal addrspace(1) global i32 0
@llvm.global_ctors = appending addrspace(1) global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @init, ptr null }]

define internal void @init() {
  store i32 100, ptr addrspace(1) @own
  ret void
}

declare i32 @state()

define available_externally i32 @nine() noinline {
  ret i32 9
}

; CASE sum: 0 -> 158
define amdgpu_kernel void @sum(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %first = load i32, ptr addrspace(1) @own
  %second = call i32 @state()
  %third = call i32 @nine()
  %two = add i32 %first, %second
  %all = add i32 %two, %third
  store i32 %all, ptr addrspace(1) %out
  ret void
}
; LIBRARY
module asm ".set seven, 7"

@own = internal addrspace(1) global i32 0
@llvm.global_ctors = appending addrspace(1) global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 2, ptr @init, ptr null }]

define internal void @init() {
  store i32 42, ptr addrspace(1) @own
  ret void
}

define i32 @state() {
  %value = load i32, ptr addrspace(1) @own
  %sum = call i32 asm "v_or_b32 $0, seven, $1", "=v,v"(i32 0)
  %all = add i32 %value, %sum
  ret i32 %all
}

define i32 @nine() noinline {
  ret i32 9
}
