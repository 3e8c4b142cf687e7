; One of each construct that both readers and the printer must keep.
source_filename = "language.ll"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

module asm ".text"

%pair = type { i8, <{ i8, double }>, [2 x ptr addrspace(3)] }
$shared = comdat any

@tile = internal unnamed_addr addrspace(3) global [64 x float] poison, align 16
@"odd name\01" = protected addrspace(1) externally_initialized global i128 -170141183460469231731687303715884105727, section "data"
@text = private addrspace(4) constant [4 x i8] c"a\22\\\00"
@record = addrspace(1) global %pair { i8 -1, <{ i8, double }> <{ i8 2, double 1.5 }>, [2 x ptr addrspace(3)] [ptr addrspace(3) null, ptr addrspace(3) getelementptr inbounds (i8, ptr addrspace(3) @tile, i32 8)] }
@floats = weak_odr addrspace(1) global { half, bfloat, float, fp128, x86_fp80 } { half 0xH7C01, bfloat 0xR3F80, float 0x7FF4000000000000, fp128 0xL00000000000000013FFF000000000000, x86_fp80 0xK3FFF8000000000000001 }, comdat($shared)
@distance = addrspace(1) global i64 sub (i64 ptrtoint (ptr @later to i64), i64 ptrtoint (ptr addrspace(1) @record to i64))
@outside = external hidden addrspace(1) global [0 x i16]
@other = alias i32 (i32, ...), ptr @later

define amdgpu_kernel void @kernel(ptr addrspace(1) noalias align 16 captures(none) %out, ptr addrspace(4) byref(%pair) %in, i32 inreg range(i32 -4, 9) %count, float nofpclass(nan ninf) %x) #0 !reqd_work_group_size !0 {
entry:
  %slot = alloca [4 x i32], align 64, addrspace(5)
  %many = alloca i8, i32 %count, align 1, addrspace(5)
  %id = tail call i32 @llvm.amdgcn.workitem.id.x(), !range !1
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ], [ %next, %loop ]
  %sum = phi nnan float [ %x, %entry ], [ %more, %loop ], [ %more, %loop ]
  %next = add nuw nsw i32 %i, 1
  %more = fdiv arcp contract float %sum, 3.0, !fpmath !2
  switch i32 %next, label %loop [ i32 7, label %loop
                                  i32 -1, label %done ]

done:
  %bits = or disjoint i32 %id, 1024
  %half = lshr exact i32 %bits, 1
  %wide = zext nneg i32 %half to i64
  %byte = trunc nuw i64 %wide to i8
  %less = icmp samesign ult i8 %byte, 9
  %negated = fneg fast float %more
  %ordered = fcmp nsz ord float %negated, -0.0
  %both = select i1 %less, i1 %ordered, i1 false
  %frozen = freeze i1 %both
  %field = getelementptr inbounds nuw %pair, ptr addrspace(4) %in, i64 %wide, i32 1, i32 1
  %double = load volatile double, ptr addrspace(4) %field, align 1, !invariant.load !3
  %lanes = insertelement <2 x double> splat (double 2.0), double %double, i1 %frozen
  %mixed = shufflevector <2 x double> %lanes, <2 x double> zeroinitializer, <3 x i32> <i32 3, i32 poison, i32 0>
  %lane = extractelement <3 x double> %mixed, i64 2
  %old = atomicrmw volatile fmax ptr addrspace(1) %out, double %lane syncscope("agent-one-as") acq_rel, align 8
  %swap = cmpxchg weak ptr addrspace(3) @tile, i32 %i, i32 %id syncscope("workgroup") seq_cst acquire, align 4
  %seen = extractvalue { i32, i1 } %swap, 0
  %again = insertvalue { i32, i1 } %swap, i32 %seen, 0
  %flag = load atomic i32, ptr addrspace(5) %slot acquire, align 4
  store atomic i32 %flag, ptr addrspace(1) %out syncscope("wavefront") release, align 4
  fence syncscope("singlethread") seq_cst
  %exec = call i64 @llvm.read_register.i64(metadata !4)
  %moved = call i32 asm sideeffect "v_mov_b32 $0, $1\0A", "=v,s,~{vcc}"(i32 %count)
  %result = notail call signext i32 (i32, ...) @later(i32 noundef %moved, i64 %exec, ptr addrspacecast (ptr addrspace(3) @tile to ptr)) convergent
  call void @llvm.assume(i1 true) [ "align"(ptr addrspace(1) %out, i64 16) ]
  br i1 %less, label %exit, label %never

never:
  unreachable

exit:
  ret void
}

define linkonce_odr dso_local signext i32 @later(i32 %first, ...) local_unnamed_addr memory(read, argmem: readwrite) align 256 {
  ret i32 %first
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i64 @llvm.read_register.i64(metadata)
declare void @llvm.assume(i1)

attributes #0 = { nounwind "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-queue-ptr" }

!llvm.module.flags = !{!5}
!0 = !{i32 64, i32 1, i32 1}
!1 = !{i32 0, i32 64}
!2 = !{float 2.5}
!3 = !{}
!4 = !{!"exec"}
!5 = !{i32 1, !"amdhsa_code_object_version", i32 500}
