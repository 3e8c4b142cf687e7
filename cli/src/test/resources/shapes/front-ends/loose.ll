; IR as small front ends write it: no triple or layout, typed and flat pointers, an alloca in address space 0, no
; declarations, loose or missing suffixes, a brace on its own line, and a counter that steps in its loop's header.
; RUN: run %s -mcpu=gfx1100 --global-size 2 --check --arg out=f32:2 --arg in=f32:0..8 | filecheck %s
; RUN: run %s -mcpu=gfx942 --optimize --global-size 2 --check --arg out=f32:2 --arg in=f32:0..8 | filecheck %s
; CHECK: out = 240.0 15.0

; RUN: llc -mcpu=gfx1100 < %s | filecheck %s --check-prefix=CODE --implicit-check-not=flat_load --implicit-check-not=flat_store
; RUN: llc -mcpu=gfx1100 --optimize < %s | filecheck %s --check-prefixes=CODE,WIDE --implicit-check-not=s_cbranch
; WIDE: global_load_b128
; CODE: global_store_b32
; CODE: .amdhsa_private_segment_fixed_size 0

@exchange = internal unnamed_addr addrspace(3) global [2 x float] undef, align 16
define amdgpu_kernel void @powers(float* noalias align 32 %out, float* noalias align 32 %in) #0
{
  %sum = alloca [1 x float]
  %shared = addrspacecast [2 x float] addrspace(3)* @exchange to [2 x float]*
  %item = tail call i32 @llvm.amdgcn.workitem.id.x();
  %row = shl i32 %item, 2
  store float 0.0, float* %sum
  br label %entry
entry:
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %i, 4
  br i1 %more, label %body, label %done
body:
  %index = add nsw i32 %row, %i
  %from = getelementptr inbounds float, float* %in, i32 %index
  %x = load float, float* %from
  %size = call float @llvm.fabs(float %x)
  %power = call float @llvm.exp2.float(float %size)
  %old = load float, float* %sum
  %new = fadd nsz arcp contract afn float %old, %power
  store float %new, float* %sum
  br label %test
done:
  %total = load float, float* %sum
  %mine = getelementptr inbounds float, float* %shared, i32 %item
  store float %total, float* %mine
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %other = xor i32 %item, 1
  %theirs = getelementptr inbounds float, float* %shared, i32 %other
  %result = load float, float* %theirs
  %to = getelementptr inbounds float, float* %out, i32 %item
  store float %result, float* %to
  ret void
}
attributes #0 = { alwaysinline nounwind "no-builtins" "amdgpu-flat-work-group-size"="1,2" }
