; Allocas that are never alive together share their bytes.
; RUN: llc -mcpu=gfx942 %s | filecheck %s

; CHECK: .private_segment_fixed_size: 256
define amdgpu_kernel void @k(i32 %i) {
  %a = alloca [64 x i32], addrspace(5)
  %b = alloca [32 x i64], addrspace(5)
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %a)
  store volatile i32 1, ptr addrspace(5) %a
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %a)
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %b)
  store volatile i32 2, ptr addrspace(5) %b
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %b)
  ret void
}
