
; Appended to every file under test.

@differential.sink = addrspace(1) global [4096 x i8] zeroinitializer, align 256
@differential.lds = addrspace(1) global [4 x [256 x <4 x i32>]] zeroinitializer, align 256
@differential.items = addrspace(1) global i32 0

; Copies 4 KiB between LDS and one slot of @differential.lds, with all work-items taking part.
define internal void @differential.copy(ptr addrspace(3) %lds, i32 %slot, i1 %fills) alwaysinline convergent {
entry:
  %first = call i32 @llvm.amdgcn.workitem.id.x()
  %step = load i32, ptr addrspace(1) @differential.items
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  br label %loop
loop:
  %i = phi i32 [ %first, %entry ], [ %next, %latch ]
  %near = getelementptr <4 x i32>, ptr addrspace(3) %lds, i32 %i
  %far = getelementptr [256 x <4 x i32>], ptr addrspace(1) @differential.lds, i32 %slot, i32 %i
  br i1 %fills, label %fill, label %save
fill:
  %in = load <4 x i32>, ptr addrspace(1) %far
  store <4 x i32> %in, ptr addrspace(3) %near
  br label %latch
save:
  %out = load <4 x i32>, ptr addrspace(3) %near
  store <4 x i32> %out, ptr addrspace(1) %far
  br label %latch
latch:
  %next = add i32 %i, %step
  %more = icmp ult i32 %next, 256
  br i1 %more, label %loop, label %done
done:
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  ret void
}
