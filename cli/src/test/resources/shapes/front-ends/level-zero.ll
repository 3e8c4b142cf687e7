; --optimize overrules optnone where clang's -O0 has put it on every function, and honours it elsewhere.
; RUN: llc -mcpu=gfx1100 --optimize --emit-llvm < %s | filecheck %s --implicit-check-not=optnone
; CHECK: ret i32 5
; RUN: llc -mcpu=gfx1100 --optimize --emit-llvm < %S/inputs/chosen-optnone.ll | filecheck %s --check-prefix=CHOSEN
; CHOSEN: add i32 2, 3

define i32 @sum() noinline optnone {
  %sum = add i32 2, 3
  ret i32 %sum
}

!llvm.ident = !{!0}
!0 = !{!"clang"}
