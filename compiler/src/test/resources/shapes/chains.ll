; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1200 %s | filecheck %s
; RUN: not llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1030 %s | filecheck %s --check-prefix=OLD
; OLD: error: a chain of shaders before gfx11, or under Mesa, is not supported

; Arguments start at s0 and v8. The function waits for whatever its predecessor left in flight.
; CHECK-LABEL: link:
; CHECK-NEXT: s_wait_loadcnt_dscnt 0x0
; CHECK-DAG: s_add_co_{{.}}32 s0, s0, 1
; CHECK-DAG: v_add_nc_u32_e32 v8, 2, v8
; CHECK: s_mov_b32 exec_lo, s1
; CHECK: s_setpc_b64 s[2:3]
define amdgpu_cs_chain void @link(i32 inreg %scalar, i32 inreg %lanes, ptr inreg %next, i32 %vector) {
  %s = add i32 %scalar, 1
  %v = add i32 %vector, 2
  call void (ptr, i32, i32, i32, i32, ...) @llvm.amdgcn.cs.chain(ptr %next, i32 %lanes, i32 inreg %s, i32 %v, i32 0)
  unreachable
}

; CHECK-LABEL: every_lane:
; CHECK: s_or_saveexec_b32 {{s[0-9]+}}, -1
; CHECK: v_cndmask_b32{{.*}} v8,
; CHECK: s_alloc_vgpr
; CHECK: s_cselect_b32 exec_lo,
; CHECK: s_cselect_b64 [[TARGET:s\[[0-9:]+\]]],
; CHECK: s_setpc_b64 [[TARGET]]
define amdgpu_cs_chain void @every_lane(ptr inreg %next, ptr inreg %retry, i32 %vector) {
  %wasOn = call i1 @llvm.amdgcn.init.whole.wave()
  %v = select i1 %wasOn, i32 7, i32 %vector
  call void (ptr, i32, i32, i32, i32, ...) @llvm.amdgcn.cs.chain(ptr %next, i32 -1, i32 inreg 0, i32 %v, i32 1, i32 inreg 64, i32 inreg 1, ptr %retry)
  unreachable
}

; CHECK: .shader_functions:
; CHECK: link:
