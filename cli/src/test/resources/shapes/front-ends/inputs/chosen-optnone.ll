define i32 @sum() noinline optnone {
  %sum = add i32 2, 3
  ret i32 %sum
}

define void @other() {
  ret void
}

!llvm.ident = !{!0}
!0 = !{!"clang"}
