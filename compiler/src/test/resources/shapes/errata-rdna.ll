; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 %s | filecheck %s --check-prefixes=CHECK,GFX11
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1200 %s | filecheck %s --check-prefixes=CHECK,GFX12

; CHECK-LABEL: trap:
; CHECK: s_trap 2
; GFX11: s_sendmsg_rtn_b32 s0, sendmsg(MSG_RTN_GET_DOORBELL)
; GFX11: s_sendmsg sendmsg(MSG_INTERRUPT)
; GFX11-NEXT: [[HALT:.LBB.*]]:
; GFX11-NEXT: s_sethalt 5
; GFX11-NEXT: s_branch [[HALT]]
; GFX12-NOT: s_sethalt
define amdgpu_kernel void @trap() {
  call void @llvm.trap()
  unreachable
}

; The move would be X, and overwrite a source of Y.
; CHECK-LABEL: overwrite:
; GFX12-NOT: v_dual_mov_b32 v0, 7 ::
; CHECK: s_setpc_b64
define <2 x i32> @overwrite(i32 %a, i32 %b) {
  %y = add i32 %a, %b
  %r = insertelement <2 x i32> <i32 7, i32 poison>, i32 %y, i32 1
  ret <2 x i32> %r
}

; Sources are swapped, or the pair is not formed; it is never waited for.
; CHECK-LABEL: parity:
; CHECK-NOT: va_vdst
; CHECK: s_setpc_b64
define <2 x float> @parity(float %a, float %b, float %c, float %d) {
  %p = fmul float %a, %d
  %x = fadd float %p, %b
  %y = fmul float %c, %p
  %u = insertelement <2 x float> poison, float %x, i32 0
  %r = insertelement <2 x float> %u, float %y, i32 1
  ret <2 x float> %r
}

; CHECK-LABEL: system_store:
; CHECK: global_store_b32
; GFX12: s_wait_storecnt 0x0
; GFX12-NEXT: buffer_store_b32 {{.*}} scope:SCOPE_SYS
define void @system_store(ptr addrspace(8) inreg %r, ptr addrspace(1) %p, i32 %v) {
  store i32 %v, ptr addrspace(1) %p
  call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %v, ptr addrspace(8) %r, i32 0, i32 0, i32 -2147483648)
  ret void
}
