; The floating-point environment holds the exception flags, which gfx12 moved to a register of their own.
; RUN: llc -mcpu=gfx1100 %s | filecheck %s -DFLAGS=HW_REG_TRAPSTS
; RUN: llc -mcpu=gfx1200 %s | filecheck %s -DFLAGS=HW_REG_WAVE_EXCP_FLAG_USER
; RUN: llc -mcpu=gfx1250 %s | filecheck %s -DFLAGS=HW_REG_WAVE_EXCP_FLAG_USER

; CHECK-LABEL: exchange:
; CHECK: s_getreg_b32 s{{[0-9]+}}, hwreg([[FLAGS]], 0, 5)
; CHECK: s_setreg_b32 hwreg([[FLAGS]], 0, 5), s
define i64 @exchange(i64 inreg %new) {
  %old = call i64 @llvm.get.fpenv.i64()
  call void @llvm.set.fpenv.i64(i64 %new)
  ret i64 %old
}
