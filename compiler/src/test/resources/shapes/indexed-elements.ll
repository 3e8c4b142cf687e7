; M0 indexes the registers of a vector where all lanes agree on the index. They all count as used.
; RUN: llc -mcpu=gfx1100 %s | filecheck %s

; CHECK-LABEL: shared_index:
; CHECK: s_min_u32 {{.*}}, 15
; CHECK: v_movreld_b32
; CHECK: v_movrels_b32
; CHECK-NOT: v_cndmask
; CHECK: .amdhsa_next_free_vgpr {{1[7-9]|2[0-9]}}
define amdgpu_kernel void @shared_index(ptr addrspace(1) %p, i32 %n, i32 %k) {
entry:
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %v = phi <16 x i32> [ poison, %entry ], [ %w, %loop ]
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = add i32 %item, %i
  %w = insertelement <16 x i32> %v, i32 %x, i32 %i
  %next = add i32 %i, 1
  %done = icmp eq i32 %i, %n
  br i1 %done, label %exit, label %loop
exit:
  %e = extractelement <16 x i32> %w, i32 %k
  store i32 %e, ptr addrspace(1) %p
  ret void
}

; Each bit of a lane's own index takes one comparison.
; CHECK-LABEL: own_index:
; CHECK-COUNT-3: v_cmp
; CHECK-NOT: v_cmp
; CHECK: s_setpc
define i32 @own_index(<8 x i32> %v, i32 %i) {
  %e = extractelement <8 x i32> %v, i32 %i
  ret i32 %e
}
