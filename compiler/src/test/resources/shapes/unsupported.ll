; RUN: not llc -mcpu=gfx1100 %s | filecheck %s
; RUN: not llc -mcpu=gfx1250 -mattr=+wavefrontsize64 %s | filecheck %s --check-prefix=PROCESSOR
; PROCESSOR: unsupported.ll: error: gfx1250 has no waves of 64 lanes

define fp128 @sum(fp128 %a, fp128 %b) {
; CHECK: unsupported.ll:[[#@LINE+1]]:3: error: arithmetic on fp128 is not supported
  %sum = fadd fp128 %a, %b
  ret fp128 %sum
}
