; Leading inreg arguments arrive in SGPRs on CDNA 2 and later.
; RUN: llc -mcpu=gfx942 %s -o - | filecheck %s
; RUN: run %s -mcpu=gfx942 --check --global-size 1 --arg out=i32:1 --arg i8=3 --arg i16=-500 --arg i32=7 \
; RUN:   | filecheck %s --check-prefix=RESULT

; CHECK: s_load_dword s4, s[0:1], 0x8
; CHECK: s_branch [[START:.*]]
; CHECK-NEXT: .p2align 8
; CHECK-NEXT: [[START]]:
; CHECK: s_load_dword s{{[0-9]+}}, s[0:1], 0xc
; CHECK-NOT: s_load
; CHECK: .amdhsa_user_sgpr_kernarg_preload_length 3
; RESULT: out = -1493
define amdgpu_kernel void @k(ptr addrspace(1) inreg %out, i8 inreg %a, i16 inreg %b, i32 %c) {
  %x = zext i8 %a to i32
  %y = sext i16 %b to i32
  %product = mul i32 %x, %y
  %sum = add i32 %product, %c
  store i32 %sum, ptr addrspace(1) %out
  ret void
}
