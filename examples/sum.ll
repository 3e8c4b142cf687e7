; Sums an array: each workgroup of 128 adds up its part in LDS, and one atomic adds that to the total.
; Delete the barrier, and --check reports the race.
;
;   wavesmith run sum.ll -mcpu=gfx1100 --check --global-size 1024 --local-size 128 \
;       --arg in=i32:0..1024 --arg out=i32:1

@partial = internal addrspace(3) global [128 x i32] poison

define amdgpu_kernel void @sum(ptr addrspace(1) %values, ptr addrspace(1) %total) {
entry:
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %first = shl i32 %group, 7
  %i = add i32 %first, %item
  %value.at = getelementptr i32, ptr addrspace(1) %values, i32 %i
  %value = load i32, ptr addrspace(1) %value.at
  %own.at = getelementptr i32, ptr addrspace(3) @partial, i32 %item
  store i32 %value, ptr addrspace(3) %own.at
  br label %round

round:
  %gap = phi i32 [ 64, %entry ], [ %gap.next, %next ]
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %works = icmp ult i32 %item, %gap
  br i1 %works, label %add, label %next

add:
  %other.at = getelementptr i32, ptr addrspace(3) %own.at, i32 %gap
  %own = load i32, ptr addrspace(3) %own.at
  %other = load i32, ptr addrspace(3) %other.at
  %both = add i32 %own, %other
  store i32 %both, ptr addrspace(3) %own.at
  br label %next

next:
  %gap.next = lshr i32 %gap, 1
  %again = icmp ne i32 %gap.next, 0
  br i1 %again, label %round, label %reduced

reduced:
  %is.first = icmp eq i32 %item, 0
  br i1 %is.first, label %publish, label %done

publish:
  %sum = load i32, ptr addrspace(3) @partial
  atomicrmw add ptr addrspace(1) %total, i32 %sum syncscope("agent") monotonic
  br label %done

done:
  ret void
}
