; A constant that is wider than its field keeps its low bits, as with LLVM.
; RUN: llc -mcpu=gfx950 %s | filecheck %s

; CHECK-LABEL: low_bits:
; CHECK-DAG: s_sleep 2
; CHECK-DAG: s_waitcnt vmcnt(8)
; CHECK-DAG: ds_swizzle_b32 v{{[0-9]+}}, v{{[0-9]+}} offset:swizzle(SWAP,16)
; CHECK: row_mask:0x3 bank_mask:0xf
; CHECK: bitop3:0x96
define i32 @low_bits(i32 %x) {
  call void @llvm.amdgcn.s.sleep(i32 65538)
  call void @llvm.amdgcn.s.waitcnt(i32 -49160)
  %swizzled = call i32 @llvm.amdgcn.ds.swizzle(i32 %x, i32 81951)
  %moved = call i32 @llvm.amdgcn.update.dpp.i32(i32 %x, i32 %swizzled, i32 1, i32 19, i32 -1, i1 false)
  %mixed = call i32 @llvm.amdgcn.bitop3.i32(i32 %x, i32 %swizzled, i32 %moved, i32 -106)
  ret i32 %mixed
}
