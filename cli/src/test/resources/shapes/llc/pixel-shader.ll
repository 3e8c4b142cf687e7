; RUN: llc -mtriple=amdgcn -mcpu=gfx1030 %s -o - | filecheck %s
; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1030 %s -o - | filecheck %s --check-prefix=PAL
; RUN: llc -mtriple=amdgcn-amd-mesa3d -mcpu=gfx1030 -filetype=obj %s -o %t.o
; RUN: not llc -mcpu=gfx1030 %s -o - 2>&1 | filecheck %s --check-prefix=HSA
; HSA: error: HSA cannot run a shader

; Only the second input is used, so it alone is enabled, and arrives in v0 and v1.
; CHECK: .long 165580
; CHECK-NEXT: .long 2
; PAL: .entry_point_symbol: shade

; Helper lanes sample but do not export, and a wave with no pixel left still sends its last export.
; CHECK-LABEL: shade:
; CHECK: s_mov_b32 {{s[0-9]+}}, exec_lo
; CHECK-NEXT: s_wqm_b32 exec_lo, exec_lo
; CHECK: image_sample v[{{[0-9:]+}}], v[0:1], {{.*}} dmask:0x9 dim:SQ_RSRC_IMG_2D
; CHECK: s_cbranch_execz
; CHECK: exp mrt0 v{{[0-9]+}}, off, off, off done vm
; CHECK: exp null off, off, off, off done vm
define amdgpu_ps void @shade(<8 x i32> inreg %image, <4 x i32> inreg %sampler, <2 x float> %unused, <2 x float> %at) {
  %s = extractelement <2 x float> %at, i32 0
  %t = extractelement <2 x float> %at, i32 1
  %texel = call <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32(i32 15, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %red = extractelement <4 x float> %texel, i32 0
  %alpha = extractelement <4 x float> %texel, i32 3
  %shows = fcmp ogt float %alpha, 0.5
  call void @llvm.amdgcn.kill(i1 %shows)
  call void @llvm.amdgcn.exp.f32(i32 0, i32 1, float %red, float poison, float poison, float poison, i1 true, i1 true)
  ret void
}
