; The first of every 64 work-items adds 14 to a sum, under a spin lock.
define amdgpu_kernel void @test(ptr addrspace(1) %data, ptr addrspace(1) %lock, ptr addrspace(1) %out, i32 %size) {
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %lane = and i32 %item, 63
  %leads = icmp eq i32 %lane, 0
  br i1 %leads, label %try, label %done
try:
  %swap = cmpxchg ptr addrspace(1) %lock, i32 0, i32 1 SCOPE acquire monotonic
  %holds = extractvalue { i32, i1 } %swap, 1
  br i1 %holds, label %add, label %try
add:
  %old = load i32, ptr addrspace(1) %out
  %new = add i32 %old, 14
  store i32 %new, ptr addrspace(1) %out
  store atomic i32 0, ptr addrspace(1) %lock SCOPE release, align 4
  br label %done
done:
  ret void
}
