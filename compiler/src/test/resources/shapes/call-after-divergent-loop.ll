; A callee's address stays scalar when a call in a divergent loop and one after it come to share it.
; RUN: llc -mcpu=gfx942 %s | filecheck %s

; CHECK-LABEL: caller:
; CHECK-COUNT-2: s_swappc_b64

define internal i32 @step(i32 %x) {
  %y = lshr i32 %x, 1
  ret i32 %y
}

define i32 @caller(i32 %start) {
entry:
  br label %loop

loop:
  %x = phi i32 [ %start, %entry ], [ %more, %latch ]
  %odd = trunc i32 %x to i1
  br i1 %odd, label %sometimes, label %latch

sometimes:
  %next = call i32 @step(i32 %x)
  %large = icmp ugt i32 %next, 9
  br i1 %large, label %done, label %latch

latch:
  %more = add i32 %x, 1
  br label %loop

done:
  %last = call i32 @step(i32 %next)
  ret i32 %last
}
