; RUN: llc -mtriple=amdgcn -mcpu=gfx803 %s | filecheck %s

; A graphics function has the compute stage's first register, and the graphics stages' scratch register.
; CHECK: .long 47176
; CHECK-NEXT: .long 0
; CHECK-NEXT: .long 165608
; CHECK-LABEL: function:
; CHECK: ; keep v0
define amdgpu_gfx void @function(i32 %value) {
  call void asm sideeffect "; keep $0", "v"(i32 %value)
  ret void
}

; The message goes out even when no lane is left.
; CHECK-LABEL: geometry:
; CHECK: s_mov_b64 exec,
; CHECK-NOT: s_cbranch
; CHECK: s_sendmsg sendmsg(MSG_GS_DONE, GS_OP_NOP)
define amdgpu_gs void @geometry(float %distance) {
  %visible = fcmp oge float %distance, 0.0
  call void @llvm.amdgcn.kill(i1 %visible)
  call void @llvm.amdgcn.s.sendmsg(i32 3, i32 0)
  ret void
}

; CHECK-LABEL: synchronised:
; CHECK: [[AGAIN:.LBB[0-9_]+]]:
; CHECK: s_setreg{{.*}} hwreg(HW_REG_TRAPSTS, 8, 1)
; CHECK: ds_gws_barrier
; CHECK-NEXT: s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; CHECK: s_getreg_b32 {{.*}} hwreg(HW_REG_TRAPSTS, 8, 1)
; CHECK: {{s_cbranch_scc.|s_branch}} [[AGAIN]]
define amdgpu_cs void @synchronised(i32 inreg %waves) {
  call void @llvm.amdgcn.ds.gws.barrier(i32 %waves, i32 0)
  ret void
}

; A library's function for other processors stays, and ends the wave.
; CHECK-LABEL: newer:
; CHECK: s_endpgm
define i32 @newer(i32 %value) "target-features"="+gfx11-insts" {
  %other = call i32 @llvm.amdgcn.permlane64(i32 %value)
  ret i32 %other
}

; CHECK-LABEL: environment:
; CHECK: s_setreg_b32 hwreg(HW_REG_MODE, 0, 23), s4
; CHECK: s_setreg_b32 hwreg(HW_REG_TRAPSTS, 0, 5), s5
define amdgpu_gfx void @environment(i64 inreg %saved) {
  call void @llvm.set.fpenv(i64 %saved)
  ret void
}

; No aperture is known here, so a flat pointer cannot lead to scratch memory.
; CHECK-LABEL: counts:
; CHECK-NOT: s_cbranch
; CHECK: flat_atomic_add_x2
define amdgpu_gfx void @counts(ptr %counter) {
  %old = atomicrmw add ptr %counter, i64 1 monotonic
  ret void
}
