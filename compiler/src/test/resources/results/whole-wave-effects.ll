; What acts on the whole wave must not harm the lanes that are elsewhere.

define internal void @scribble() noinline {
  %array = alloca [16 x i32], addrspace(5)
  call void @llvm.memset.p5.i32(ptr addrspace(5) %array, i8 -1, i32 64, i1 true)
  ret void
}

; CASE restore x2: 4 -> 1 5
define amdgpu_kernel void @restore(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %count = load i32, ptr addrspace(1) %in
  %saved = call ptr addrspace(5) @llvm.stacksave.p5()
  %array = alloca i32, i32 %count, addrspace(5)
  store volatile i32 5, ptr addrspace(5) %array
  %isFirst = icmp eq i32 %lane, 0
  br i1 %isFirst, label %early, label %late
early:
  call void @llvm.stackrestore.p5(ptr addrspace(5) %saved)
  call void @scribble()
  br label %join
late:
  call void @scribble()
  %kept = load volatile i32, ptr addrspace(5) %array
  call void @llvm.stackrestore.p5(ptr addrspace(5) %saved)
  br label %join
join:
  %value = phi i32 [ 1, %early ], [ %kept, %late ]
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %value, ptr addrspace(1) %at
  ret void
}

; Each round gets the bytes of the last again, whichever way it went.
; CASE reuse x2: 4 -> 0 0
define amdgpu_kernel void @reuse(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %count = load i32, ptr addrspace(1) %in
  %start = call ptr addrspace(5) @llvm.stacksave.p5()
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %next, %odd ], [ %next, %even ]
  %saved = call ptr addrspace(5) @llvm.stacksave.p5()
  %array = alloca i32, i32 %count, addrspace(5)
  store volatile i32 %round, ptr addrspace(5) %array
  %next = add i32 %round, 1
  %sum = add i32 %round, %lane
  %isOdd = trunc i32 %sum to i1
  br i1 %isOdd, label %odd, label %even
odd:
  call void @llvm.stackrestore.p5(ptr addrspace(5) %saved)
  br label %loop
even:
  call void @llvm.stackrestore.p5(ptr addrspace(5) %saved)
  %again = icmp ult i32 %next, 9
  br i1 %again, label %loop, label %exit
exit:
  %moved = icmp ne ptr addrspace(5) %saved, %start
  %flag = zext i1 %moved to i32
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %flag, ptr addrspace(1) %at
  ret void
}

define internal i32 @write(i32 inreg %lane, i32 %old) noinline {
  %new = call i32 @llvm.amdgcn.writelane.i32(i32 99, i32 %lane, i32 %old)
  ret i32 %new
}

; CASE write_lane x4: 3 -> 0 1 102 103
; CASE write_lane x4: 1 -> 0 99 102 103
define amdgpu_kernel void @write_lane(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %target = load i32, ptr addrspace(1) %in
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store volatile i32 %lane, ptr addrspace(1) %at
  %own = load volatile i32, ptr addrspace(1) %at
  %isLow = icmp ult i32 %lane, 2
  br i1 %isLow, label %low, label %high
low:
  %once = call i32 @llvm.amdgcn.writelane.i32(i32 99, i32 %target, i32 %own)
  %twice = call i32 @write(i32 inreg %target, i32 %once)
  store i32 %twice, ptr addrspace(1) %at
  ret void
high:
  %sum = add i32 %own, 100
  store volatile i32 %sum, ptr addrspace(1) %at
  ret void
}

; CASE untaken_assembly: 3 -> 1
define amdgpu_kernel void @untaken_assembly(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %chosen = load i32, ptr addrspace(1) %in
  call void asm sideeffect "s_mov_b32 s60, 1", "~{s60}"()
  %isChosen = icmp eq i32 %lane, %chosen
  br i1 %isChosen, label %arm, label %join
arm:
  call void asm sideeffect "s_mov_b32 s60, 2", "~{s60}"()
  br label %join
join:
  %value = call i32 asm sideeffect "v_mov_b32 $0, s60", "=v"()
  store i32 %value, ptr addrspace(1) %out
  ret void
}

; CASE clobbered_stack_pointer: 0 -> 5
define amdgpu_kernel void @clobbered_stack_pointer(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %kept = alloca i32, addrspace(5)
  store volatile i32 5, ptr addrspace(5) %kept
  call void asm sideeffect "s_mov_b32 s32, 0", "~{s32}"()
  call void @scribble()
  %value = load volatile i32, ptr addrspace(5) %kept
  store i32 %value, ptr addrspace(1) %out
  ret void
}
