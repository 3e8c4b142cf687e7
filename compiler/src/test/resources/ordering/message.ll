; One party writes data and raises a flag; the other waits for the flag, and copies the data.
define amdgpu_kernel void @test(ptr addrspace(1) %data, ptr addrspace(1) %flag, ptr addrspace(1) %out, i32 %size) {
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = mul i32 %group, %size
  %id = add i32 %first, %item
  switch i32 %id, label %done [ i32 0, label %send
                                i32 64, label %wait ]
send:
  store i32 42, ptr addrspace(1) %data
  store atomic i32 1, ptr addrspace(1) %flag SCOPE release, align 4
  br label %done
wait:
  %seen = load atomic i32, ptr addrspace(1) %flag SCOPE acquire, align 4
  %raised = icmp ne i32 %seen, 0
  br i1 %raised, label %receive, label %wait
receive:
  %value = load i32, ptr addrspace(1) %data
  store i32 %value, ptr addrspace(1) %out
  br label %done
done:
  ret void
}
