; A variable's own section is loaded, and can be written if anything in it can.
; RUN: llc -mcpu=gfx1100 %s | filecheck %s

; CHECK: .section written,"aw"
@counter = addrspace(1) global i32 0, section "written"
; CHECK: .section fixed,"a"
@limit = addrspace(4) constant i32 1, section "fixed"
; CHECK: .section relocated,"aw"
@pointer = addrspace(4) constant ptr addrspace(1) @counter, section "relocated"
; CHECK: .section mixed,"aw"
@first = addrspace(4) constant i32 1, section "mixed"
@second = addrspace(1) global i32 2, section "mixed"
; CHECK: .section .AMDGPU.comment.note,""
@note = addrspace(1) global i32 3, section ".AMDGPU.comment.note"
