; RUN: not llc -mcpu=gfx942 %s -o - 2>&1 | filecheck %s

; CHECK: [[#@LINE+1]]:1: error: the kernel @greedy needs 106 SGPRs, and can have 102 on gfx942
define amdgpu_kernel void @greedy() {
  call void asm sideeffect "", "~{s[104:105]}"()
  ret void
}
