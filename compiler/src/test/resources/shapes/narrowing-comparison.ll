; A comparison that only a divergent branch reads writes EXEC itself.
; RUN: llc -mcpu=gfx1100 %s | filecheck %s
; RUN: llc -mcpu=gfx1010 %s | filecheck %s --check-prefix MASK

; CHECK-NOT: v_cmp_
; CHECK: v_cmpx_{{nlt|ngt}}_f32
; CHECK-NOT: exec
; CHECK: s_cbranch_execz
; MASK-NOT: v_cmpx
define amdgpu_kernel void @guarded(ptr addrspace(1) %p, float %limit) {
entry:
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %x = uitofp i32 %item to float
  %below = fcmp olt float %x, %limit
  br i1 %below, label %exit, label %store
store:
  store float %x, ptr addrspace(1) %p
  br label %exit
exit:
  ret void
}
