; The floating-point environment holds the exception flags, which gfx12 moved to a register of their own.
; RUN: llc -mcpu=gfx1100 %s | filecheck %s --check-prefixes=CHECK,OLD
; RUN: llc -mcpu=gfx1200 %s | filecheck %s --check-prefixes=CHECK,NEW
; RUN: llc -mcpu=gfx1250 %s | filecheck %s --check-prefixes=CHECK,NEW

; CHECK-LABEL: exchange:
; OLD: s_getreg_b32 s{{[0-9]+}}, hwreg(HW_REG_TRAPSTS, 0, 5)
; OLD: s_setreg_b32 hwreg(HW_REG_TRAPSTS, 0, 5), s
; NEW: s_getreg_b32 s{{[0-9]+}}, hwreg(HW_REG_WAVE_EXCP_FLAG_USER, 0, 5)
; NEW: s_setreg_b32 hwreg(HW_REG_WAVE_EXCP_FLAG_USER, 0, 5), s
define i64 @exchange(i64 inreg %new) {
  %old = call i64 @llvm.get.fpenv.i64()
  call void @llvm.set.fpenv.i64(i64 %new)
  ret i64 %old
}
