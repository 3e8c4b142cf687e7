; RUN: not llc -mcpu=gfx1100 %s | filecheck %s

@large = addrspace(3) global [20000 x i32] poison

; CHECK: too-much-lds.ll:[[#@LINE+1]]:{{[0-9]+}}: error: the kernel @k needs 80000 bytes of LDS, and can have 65536 on gfx1100
define amdgpu_kernel void @k(i32 %i) {
  %at = getelementptr i32, ptr addrspace(3) @large, i32 %i
  store i32 0, ptr addrspace(3) %at
  ret void
}
