; An accumulator that inline assembly wants in AGPRs stays there for the whole loop, and one that starts from zero compiles on CDNA 1.
; RUN: llc -mcpu=gfx942 %s | filecheck %s
; RUN: llc -mcpu=gfx908 %s | filecheck %s
; CHECK-LABEL: loop:
; CHECK: .LBB0_{{[0-9]+}}:
; CHECK-NOT: v_accvgpr
; CHECK: v_mfma_f32_{{.*}} a[0:3], v{{[0-9]+}}, v{{[0-9]+}}, a[0:3]
; CHECK-NOT: v_accvgpr
; CHECK: s_cbranch
define amdgpu_kernel void @loop(ptr addrspace(1) %out, float %x, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi <4 x float> [ zeroinitializer, %entry ], [ %more, %loop ]
  %more = call <4 x float> asm "v_mfma_f32_4x4x1f32 $0, $1, $1, $0", "=a,v,0"(float %x, <4 x float> %sum)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  store <4 x float> %more, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: from_zero:
; CHECK: v_mfma_f32_4x4x1
define amdgpu_kernel void @from_zero(ptr addrspace(1) %out, float %x) {
  %sum = call <4 x float> @llvm.amdgcn.mfma.f32.4x4x1f32(float %x, float %x, <4 x float> zeroinitializer, i32 0, i32 0, i32 0)
  store <4 x float> %sum, ptr addrspace(1) %out
  ret void
}
