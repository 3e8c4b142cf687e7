; Uniform branches stay branches, and divergent ones narrow exec.
; RUN: llc -mcpu=gfx1100 %s | filecheck %s

; CHECK-LABEL: uniform:
; CHECK-NOT: exec
; CHECK: s_cmp_{{eq|lg}}_u32
; CHECK-NEXT: s_cbranch_scc
; CHECK-NOT: exec
; CHECK: s_endpgm
define amdgpu_kernel void @uniform(ptr addrspace(1) %out, i32 %n) {
  %zero = icmp eq i32 %n, 0
  br i1 %zero, label %done, label %work
work:
  store i32 1, ptr addrspace(1) %out
  br label %done
done:
  ret void
}

; The counter stays scalar in the loop, and each lane keeps the value that it left with.
; CHECK-LABEL: leaves_loop:
; CHECK: s_mov_b32 [[ALL:s[0-9]+]], exec_lo
; CHECK: [[LOOP:.LBB[0-9_]+]]:
; CHECK: s_add_i32 [[COUNT:s[0-9]+]], [[COUNT]], 1
; CHECK: v_mov_b32_e32 [[KEPT:v[0-9]+]], [[COUNT]]
; CHECK: v_cmpx_
; CHECK-NEXT: s_cbranch_execnz [[LOOP]]
; CHECK: s_mov_b32 exec_lo, [[ALL]]
; CHECK: global_store_b32 v{{[0-9]+}}, [[KEPT]],
define amdgpu_kernel void @leaves_loop(ptr addrspace(1) %out) {
entry:
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %count = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %count, 1
  %again = icmp ult i32 %next, %item
  br i1 %again, label %loop, label %done
done:
  store i32 %next, ptr addrspace(1) %out
  ret void
}
