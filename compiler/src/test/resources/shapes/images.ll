; RUN: llc -mtriple=amdgcn -mcpu=gfx1030 %s | filecheck %s --check-prefixes=CHECK,TUPLE
; RUN: llc -mtriple=amdgcn -mcpu=gfx1200 %s | filecheck %s --check-prefixes=CHECK,LIST

; Of the channels y, z and w, the last and the first are used.
; CHECK-LABEL: narrowed:
; CHECK: image_load v[[[#Y:]]:[[#W:]]], {{.*}} dmask:0xa
; CHECK: v_sub_f32_e32 v0, v[[#W]], v[[#Y]]
define amdgpu_ps float @narrowed(<8 x i32> inreg %image, i32 %x) {
  %texel = call <4 x float> @llvm.amdgcn.image.load.1d(i32 14, i32 %x, <8 x i32> %image, i32 0, i32 0)
  %y = extractelement <4 x float> %texel, i32 0
  %w = extractelement <4 x float> %texel, i32 2
  %difference = fsub float %w, %y
  ret float %difference
}

; CHECK-LABEL: without_result:
; CHECK: s_wqm_b32 exec_lo
; CHECK: image_sample {{.*}} dmask:0xf
define amdgpu_ps void @without_result(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %x) {
  call void @llvm.amdgcn.image.sample.1d.nortn(i32 15, float %x, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret void
}

; The direction is (1, 2, 4) and its inverse (1, 0.5, 0.25).
; CHECK-LABEL: ray:
; TUPLE-DAG: v5, 0x40003c00
; TUPLE-DAG: v6, 0x3c004400
; TUPLE-DAG: v7, 0x34003800
; TUPLE: image_bvh_intersect_ray v[0:3], v[0:7], s[{{.*}}] a16
; LIST-DAG: v5, 0x3c003c00
; LIST-DAG: v6, 0x38004000
; LIST-DAG: v7, 0x34004400
; LIST: image_bvh_intersect_ray v[0:3], [v0, v1, v[2:4], v[5:7]], s[{{.*}}] a16
define amdgpu_cs <4 x float> @ray(<4 x i32> inreg %tree, i32 %node, float %extent, <3 x float> %origin) {
  %hit = call <4 x i32> @llvm.amdgcn.image.bvh.intersect.ray(i32 %node, float %extent, <3 x float> %origin, <3 x half> <half 1.0, half 2.0, half 4.0>, <3 x half> <half 1.0, half 0.5, half 0.25>, <4 x i32> %tree)
  %result = bitcast <4 x i32> %hit to <4 x float>
  ret <4 x float> %result
}
