; C++ front ends make constructors aliases of each other. Such a call is as well known as a direct one.
; RUN: llc -mcpu=gfx942 %s | filecheck %s
; CHECK: base@rel32@lo
; CHECK: .amdhsa_uses_dynamic_stack 0

@complete = hidden alias void (), ptr @base

define hidden void @base() {
  ret void
}

define amdgpu_kernel void @kernel() {
  call void @complete()
  ret void
}
