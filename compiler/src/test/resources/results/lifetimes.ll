; Allocas share bytes only if no path has both alive.

; CASE alive_on_one_path: 1 -> 1 2 3
define amdgpu_kernel void @alive_on_one_path(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %a = alloca [64 x i32], addrspace(5)
  %b = alloca [64 x i32], addrspace(5)
  %always = alloca [64 x i32], addrspace(5)
  %keeps = load i1, ptr addrspace(1) %in
  store volatile i32 3, ptr addrspace(5) %always
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %a)
  store volatile i32 1, ptr addrspace(5) %a
  br i1 %keeps, label %join, label %drop
drop:
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %a)
  br label %join
join:
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %b)
  store volatile i32 2, ptr addrspace(5) %b
  call void @llvm.memcpy.p1.p5.i32(ptr addrspace(1) %out, ptr addrspace(5) %a, i32 4, i1 true)
  %second = getelementptr i32, ptr addrspace(1) %out, i32 1
  call void @llvm.memcpy.p1.p5.i32(ptr addrspace(1) %second, ptr addrspace(5) %b, i32 4, i1 true)
  %third = getelementptr i32, ptr addrspace(1) %out, i32 2
  call void @llvm.memcpy.p1.p5.i32(ptr addrspace(1) %third, ptr addrspace(5) %always, i32 4, i1 true)
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %always)
  ret void
}

; The late one is still alive when the next round starts the early one.
; CASE round_the_loop: 2 -> 7
define amdgpu_kernel void @round_the_loop(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %early = alloca [64 x i32], addrspace(5)
  %late = alloca [64 x i32], addrspace(5)
  %rounds = load i32, ptr addrspace(1) %in
  br label %loop
loop:
  %round = phi i32 [ 1, %entry ], [ %next, %latch ]
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %early)
  store volatile i32 1, ptr addrspace(5) %early
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %early)
  %isLast = icmp eq i32 %round, %rounds
  br i1 %isLast, label %exit, label %latch
latch:
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %late)
  store volatile i32 7, ptr addrspace(5) %late
  %next = add i32 %round, 1
  br label %loop
exit:
  %value = load volatile i32, ptr addrspace(5) %late
  store i32 %value, ptr addrspace(1) %out
  ret void
}
