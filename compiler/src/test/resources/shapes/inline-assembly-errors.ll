; RUN: not llc -mcpu=gfx1100 %s | filecheck %s

define void @faulty() {
; CHECK: inline-assembly-errors.ll:[[#@LINE+1]]:3: error: in inline assembly: {{.*}}, at 'v_unheard_of v0'
  call void asm sideeffect "v_unheard_of $0", "{v0}"(i32 1)
  ret void
}
