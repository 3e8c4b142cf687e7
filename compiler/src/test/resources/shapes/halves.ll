; Halves are converted, computed and loaded where they will be packed.
; RUN: llc -mcpu=gfx950 %s | filecheck %s --check-prefixes=CHECK,CDNA4
; RUN: llc -mcpu=gfx1100 %s | filecheck %s --check-prefixes=CHECK,RDNA3

; CHECK-LABEL: convert:
; CDNA4: v_cvt_pk_f16_f32 v0, v0, v1
; RDNA3: v_cvt_f16_f32
; RDNA3: v_fma_mixhi_f16 v0, v1
; CHECK-NOT: v_
; CHECK: s_setpc
define <2 x half> @convert(<2 x float> %a) {
  %r = fptrunc <2 x float> %a to <2 x half>
  ret <2 x half> %r
}

; CHECK-LABEL: mixed:
; CHECK-NOT: v_cvt
; CHECK: v_fma_mixlo_f16 v0, v0, v1, v2 op_sel_hi:[0,1,1]
define half @mixed(float %x, half %w, half %b) {
  %wf = fpext half %w to float
  %bf = fpext half %b to float
  %r = call float @llvm.fma.f32(float %x, float %wf, float %bf)
  %h = fptrunc float %r to half
  ret half %h
}

; With ECC, a load into one half would clear the other.
; CHECK-LABEL: gather:
; CDNA4-NOT: d16
; RDNA3: ds_load_u16_d16_hi {{.*}} offset:128
; CHECK: s_setpc
define <2 x half> @gather(ptr addrspace(3) %p) {
  %q = getelementptr i8, ptr addrspace(3) %p, i32 128
  %a = load half, ptr addrspace(3) %p
  %b = load half, ptr addrspace(3) %q
  %v = insertelement <2 x half> poison, half %a, i32 0
  %w = insertelement <2 x half> %v, half %b, i32 1
  ret <2 x half> %w
}

; CHECK-LABEL: scatter:
; CHECK-NOT: v_lshrrev
; CHECK: global_store_{{.*}}d16_hi
define void @scatter(ptr addrspace(1) %p, <2 x half> %v) {
  %h = extractelement <2 x half> %v, i32 1
  store half %h, ptr addrspace(1) %p
  ret void
}

; What arithmetic gives is never a signalling NaN, whichever way it comes.
; CHECK-LABEL: largest:
; CHECK-NOT: v_max_f32
; CHECK: v_max3_f32
define float @largest(float %x, float %y, i1 %c) {
  %a = fmul float %x, %y
  %b = fadd float %x, %y
  %d = fsub float %x, %y
  %masked = select i1 %c, float %a, float -1.0e6
  %m = call float @llvm.maxnum.f32(float %masked, float %b)
  %n = call float @llvm.maxnum.f32(float %m, float %d)
  ret float %n
}
