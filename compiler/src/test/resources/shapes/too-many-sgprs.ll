; RUN: not llc -mcpu=gfx802 %s | filecheck %s
; A register that the processor lacks needs no saving.
; RUN: llc -mcpu=gfx942 %s | filecheck %s --check-prefix=ABSENT

; ABSENT-LABEL: callee:
; ABSENT-NOT: s104
; ABSENT: s_setpc_b64
define void @callee() {
  call void asm sideeffect "", "~{s[104:105]}"()
  ret void
}

; CHECK: [[#@LINE+1]]:1: error: the kernel @greedy needs 102 SGPRs, and can have 96 on gfx802
define amdgpu_kernel void @greedy() {
  call void asm sideeffect "", "~{s[100:103]}"()
  ret void
}
