; The runtime finds a block's kernel and its handle by name, although OpenCL's front end makes both internal.
; RUN: llc -mcpu=gfx1100 %s | filecheck %s
; CHECK: .globl block
; CHECK: .globl block.handle
; CHECK: .device_enqueue_symbol: block.handle

@block.handle = internal addrspace(1) externally_initialized constant [2 x i64] zeroinitializer, section ".amdgpu.kernel.runtime.handle"

define internal amdgpu_kernel void @block() !associated !{ptr addrspace(1) @block.handle} {
  ret void
}
