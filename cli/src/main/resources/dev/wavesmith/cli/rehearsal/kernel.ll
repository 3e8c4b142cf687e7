; Touches the common parts of the compiler and the emulator: a divergent loop, LDS, a barrier, division and an atomic.
target triple = "amdgcn-amd-amdhsa"

@tile = internal addrspace(3) global [64 x float] poison, align 4

define amdgpu_kernel void @sample(ptr addrspace(1) %data, i32 %count) #0 {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = mul i32 %group, 64
  %id = add i32 %first, %lane
  %index = zext i32 %id to i64
  %element = getelementptr inbounds float, ptr addrspace(1) %data, i64 %index
  %loaded = load float, ptr addrspace(1) %element, align 4
  %slot = getelementptr inbounds [64 x float], ptr addrspace(3) @tile, i32 0, i32 %lane
  store float %loaded, ptr addrspace(3) %slot, align 4
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %rounds = urem i32 %lane, %count
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 1.0, %entry ], [ %total, %loop ]
  %neighbour = getelementptr inbounds [64 x float], ptr addrspace(3) @tile, i32 0, i32 %i
  %term = load float, ptr addrspace(3) %neighbour, align 4
  %total = call float @llvm.fmuladd.f32(float %term, float 2.5e-01, float %sum)
  %next = add nuw i32 %i, 1
  %more = icmp ult i32 %i, %rounds
  br i1 %more, label %loop, label %done

done:
  %ratio = fdiv float %loaded, %total
  %positive = fcmp ogt float %ratio, 0.0
  br i1 %positive, label %record, label %exit

record:
  %bits = fptoui float %ratio to i32
  %old = atomicrmw add ptr addrspace(1) %element, i32 %bits monotonic, align 4
  br label %exit

exit:
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.workgroup.id.x()
declare void @llvm.amdgcn.s.barrier()
declare float @llvm.fmuladd.f32(float, float, float)

attributes #0 = { "amdgpu-flat-work-group-size"="1,64" }
