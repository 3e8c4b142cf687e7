; A value that all lanes share inside a loop differs between them after it, if they leave at different times. In each
; kernel, work-item n leaves in iteration n.

; CASE branch x4: 1 -> 9 7 9 7
define amdgpu_kernel void @branch(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %target = getelementptr i32, ptr addrspace(1) %out, i32 %item
  %step = load i32, ptr addrspace(1) %in
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %odd = trunc i32 %i to i1
  %next = add i32 %i, %step
  %again = icmp ule i32 %next, %item
  br i1 %again, label %loop, label %after
after:
  br i1 %odd, label %one, label %other
one:
  store volatile i32 7, ptr addrspace(1) %target
  ret void
other:
  store volatile i32 8, ptr addrspace(1) %target
  store volatile i32 9, ptr addrspace(1) %target
  ret void
}

; Work-item 4 skips the loop.
; CASE flag_phi x5: 1 -> 9 7 9 7 7
define amdgpu_kernel void @flag_phi(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %target = getelementptr i32, ptr addrspace(1) %out, i32 %item
  %step = load i32, ptr addrspace(1) %in
  %skips = icmp eq i32 %item, 4
  br i1 %skips, label %join, label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %odd = trunc i32 %i to i1
  %next = add i32 %i, %step
  %again = icmp ule i32 %next, %item
  br i1 %again, label %loop, label %after
after:
  store volatile i32 0, ptr addrspace(1) %target
  br label %join
join:
  %flag = phi i1 [ true, %entry ], [ %odd, %after ]
  %result = select i1 %flag, i32 7, i32 9
  store volatile i32 %result, ptr addrspace(1) %target
  ret void
}

; The address is the same in every iteration, but what is there counts up: 1 + 2 + 3 + 4.
; CASE reduction x4: 0 -> 10 10 10 10
define amdgpu_kernel void @reduction(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %target = getelementptr i32, ptr addrspace(1) %out, i32 %item
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  store atomic volatile i32 %next, ptr addrspace(1) %in monotonic, align 4
  %seen = load atomic volatile i32, ptr addrspace(1) %in monotonic, align 4
  %again = icmp ule i32 %next, %item
  br i1 %again, label %loop, label %after
after:
  %sum = call i32 @llvm.amdgcn.wave.reduce.add.i32(i32 %seen, i32 0)
  store i32 %sum, ptr addrspace(1) %target
  ret void
}

; CASE either_register x4: 1 -> 0 1 2 3
define amdgpu_kernel void @either_register(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %target = getelementptr i32, ptr addrspace(1) %out, i32 %item
  %step = load i32, ptr addrspace(1) %in
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, %step
  %again = icmp ule i32 %next, %item
  br i1 %again, label %loop, label %after
after:
  %copy = call i32 asm "v_mov_b32 $0, $1", "=v,vs"(i32 %i)
  store i32 %copy, ptr addrspace(1) %target
  ret void
}
