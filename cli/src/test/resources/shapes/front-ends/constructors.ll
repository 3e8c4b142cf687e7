; Constructors run when the code object is loaded, in the order of their priorities.
; RUN: run %s -mcpu=gfx900 --kernel read --global-size 1 --check --arg out=i32:1 | filecheck %s
; RUN: run %s -mcpu=gfx1200 --optimize --kernel read --global-size 1 --check --arg out=i32:1 | filecheck %s
; CHECK: out = 41

@value = addrspace(1) global i32 3
@llvm.global_ctors = appending addrspace(1) global [2 x { i32, ptr, ptr }] [
    { i32, ptr, ptr } { i32 200, ptr @second, ptr null }, { i32, ptr, ptr } { i32 101, ptr @first, ptr null }]

define internal void @first() {
  store i32 40, ptr addrspace(1) @value
  ret void
}

define internal void @second() {
  %old = load i32, ptr addrspace(1) @value
  %new = add i32 %old, 1
  store i32 %new, ptr addrspace(1) @value
  ret void
}

define amdgpu_kernel void @read(ptr addrspace(1) %out) {
  %value = load i32, ptr addrspace(1) @value
  store i32 %value, ptr addrspace(1) %out
  ret void
}
