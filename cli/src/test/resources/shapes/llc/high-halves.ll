; An instruction reads a high half in place only where the assembler can say so.
; RUN: llc -mcpu=gfx1100 %s -o - | filecheck %s --check-prefix=HALVES
; RUN: llc -mcpu=gfx1200 %s -o - | mc -mcpu=gfx1200 | filecheck %s --check-prefix=WHOLE
; HALVES: v_add_f16_e64 v0.l, v0.h, v1.h
; WHOLE-COUNT-2: v_lshrrev_b32_e32 v{{[0-9]+}}, 16,
; WHOLE: v_add_f16_e32 v0, v{{[0-9]+}}, v{{[0-9]+$}}
define half @sum(<2 x half> %x, <2 x half> %y) {
  %a = extractelement <2 x half> %x, i32 1
  %b = extractelement <2 x half> %y, i32 1
  %sum = fadd half %a, %b
  ret half %sum
}
