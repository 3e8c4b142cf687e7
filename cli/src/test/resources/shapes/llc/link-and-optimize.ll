; RUN: llc -mcpu=gfx1100 --link %S/inputs/library.ll --optimize --emit-llvm %s | filecheck %s --check-prefix=IR
; RUN: llc -march=amdgcn -mcpu=gfx1100 -global-isel --link %S/inputs/library.ll --optimize -verify-machineinstrs %s -o - | filecheck %s
; RUN: not llc -mcpu=gfx1100 --emit-llvm -filetype=obj %s 2>&1 | filecheck %s --check-prefix=TEXT

; IR-NOT: alloca
; IR: store i32 11001, ptr %out
; IR-NOT: define

; CHECK-NOT: s_swappc
; CHECK: 0x2af9
; CHECK: global_store_b32
; CHECK-NOT: unused

; TEXT: error: --emit-llvm writes text only

define amdgpu_kernel void @kernel(ptr %out) {
  %slot = alloca i32
  %version = call i32 @version()
  store i32 %version, ptr %slot
  %same = load i32, ptr %slot
  %next = add i32 %same, 1
  store i32 %next, ptr %out
  ret void
}

declare i32 @version()
