; A buffer fat pointer travels as its descriptor and then its offset.
; RUN: llc -mcpu=gfx942 %s | filecheck %s

; CHECK-LABEL: step:
; CHECK: v_add_u32{{.*}} v4, 4, v4
; CHECK-NEXT: s_setpc_b64
define ptr addrspace(7) @step(ptr addrspace(7) %pointer) {
  %next = getelementptr i8, ptr addrspace(7) %pointer, i32 4
  ret ptr addrspace(7) %next
}
