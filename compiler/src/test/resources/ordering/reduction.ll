; Three parties each write a part and take a ticket. The last to do so adds the parts up.
define amdgpu_kernel void @test(ptr addrspace(1) %data, ptr addrspace(1) %count, ptr addrspace(1) %out, i32 %size) {
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = mul i32 %group, %size
  %id = add i32 %first, %item
  %lane = and i32 %id, 63
  %leads = icmp eq i32 %lane, 0
  br i1 %leads, label %part, label %done
part:
  %party = lshr i32 %id, 6
  %own = getelementptr i32, ptr addrspace(1) %data, i32 %party
  store i32 14, ptr addrspace(1) %own
  %ticket = atomicrmw add ptr addrspace(1) %count, i32 1 SCOPE acq_rel
  %last = icmp eq i32 %ticket, 2
  br i1 %last, label %sum, label %done
sum:
  %parts = load <3 x i32>, ptr addrspace(1) %data, align 4
  %total = call i32 @llvm.vector.reduce.add.v3i32(<3 x i32> %parts)
  store i32 %total, ptr addrspace(1) %out
  br label %done
done:
  ret void
}
