; Arguments reach the right operands and modifiers.
; RUN: llc -mcpu=gfx1100 %s | filecheck %s
; RUN: not llc -mcpu=gfx942 %s | filecheck %s --check-prefix=MISSING
; MISSING: error: the intrinsic llvm.amdgcn.sudot4 on gfx942 is not supported

; CHECK-LABEL: dot:
; CHECK: v_dot4_i32_iu8 v0, v0, v1, v2 neg_lo:[0,1,0] clamp
define i32 @dot(i32 %a, i32 %b, i32 %c) {
  %r = call i32 @llvm.amdgcn.sudot4(i1 false, i32 %a, i1 true, i32 %b, i32 %c, i1 true)
  ret i32 %r
}

; CHECK-LABEL: structured:
; CHECK: buffer_load_b64 v[0:1], v[0:1], s[{{[0-9:]+}}], 0 idxen offen slc
define i64 @structured(<4 x i32> inreg %buffer, i32 %index, i32 %offset) {
  %r = call i64 @llvm.amdgcn.struct.buffer.load.i64(<4 x i32> %buffer, i32 %index, i32 %offset, i32 0, i32 2)
  ret i64 %r
}

; CHECK-LABEL: volatile:
; CHECK: buffer_store_b32 v0, off, s[{{[0-9:]+}}], 0 offset:8 dlc
; CHECK-NEXT: s_waitcnt_vscnt null, 0x0
define void @volatile(<4 x i32> inreg %buffer, i32 %value) {
  call void @llvm.amdgcn.raw.buffer.store.i32(i32 %value, <4 x i32> %buffer, i32 8, i32 0, i32 u0x80000000)
  ret void
}

; CHECK-LABEL: scalar_or_vector:
; CHECK-DAG: s_buffer_load_b32 s{{[0-9]+}}, s[{{[0-9:]+}}], 0x10
; CHECK-DAG: {{[[:space:]]}}buffer_load_b32 v{{[0-9]+}}, v0, s[{{[0-9:]+}}], null offen
define i32 @scalar_or_vector(<4 x i32> inreg %buffer, i32 %offset) {
  %a = call i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32> %buffer, i32 16, i32 0)
  %b = call i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32> %buffer, i32 %offset, i32 0)
  %r = add i32 %a, %b
  ret i32 %r
}

; CHECK-LABEL: message:
; CHECK: s_mov_b32 m0, 5
; CHECK: s_sendmsg sendmsg(MSG_INTERRUPT)
define void @message() {
  call void @llvm.amdgcn.s.sendmsg(i32 1, i32 5)
  ret void
}
