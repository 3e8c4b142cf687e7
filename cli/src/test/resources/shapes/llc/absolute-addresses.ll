; Graphics drivers write addresses into the code. The budget of ten waves has no preserved VGPR to save SGPRs in.
; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx900 %s -o - | filecheck %s
; RUN: llc -mtriple=amdgcn-amd-mesa3d -mcpu=gfx900 -filetype=obj %s -o %t.o
; CHECK-DAG: s_mov_b32 s{{[0-9]+}}, callee@abs32@lo
; CHECK-DAG: s_mov_b32 s{{[0-9]+}}, callee@abs32@hi
; CHECK-DAG: v_writelane_b32 v40,
declare amdgpu_gfx void @callee()

define amdgpu_gfx void @caller() "amdgpu-waves-per-eu"="10" {
  call amdgpu_gfx void @callee()
  ret void
}
