; Addresses may be stepped, or derived from their neighbours, only as far as their indices cannot wrap.

; The index runs 0x7fffffff, 0x80000000 before 0x7fffffff is taken off again; only the sum is promised not to wrap.
; CASE wrapping_counter: 0x7fffffff 0x80000001 30 40 -> 0x0
define amdgpu_kernel void @wrapping_counter(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %start = load i32, ptr addrspace(1) %in
  %second = getelementptr i32, ptr addrspace(1) %in, i64 1
  %back = load i32, ptr addrspace(1) %second
  %end = add i32 %start, 2
  br label %loop
loop:
  %i = phi i32 [ %start, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %index = add i32 %i, %back
  %wide = sext i32 %index to i64
  %at = getelementptr inbounds i32, ptr addrspace(1) %in, i64 %wide
  %value = load i32, ptr addrspace(1) %at
  %more = add i32 %sum, %value
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %end
  br i1 %done, label %exit, label %loop
exit:
  store i32 %more, ptr addrspace(1) %out
  ret void
}

; The first two iterations overflow, and so do not load.
; CASE guarded_start x2: 0x40000000 7 11 -> 7 11
define amdgpu_kernel void @guarded_start(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %stride = load i32, ptr addrspace(1) %in
  %own = add nuw nsw i32 %id, 1
  br label %loop
loop:
  %i = phi i32 [ 3, %entry ], [ %next, %latch ]
  %isLast = icmp eq i32 %i, 0
  br i1 %isLast, label %access, label %latch
access:
  %row = mul nsw i32 %i, %stride
  %index = add nsw i32 %row, %own
  %at = getelementptr inbounds i32, ptr addrspace(1) %in, i32 %index
  %value = load i32, ptr addrspace(1) %at
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %value, ptr addrspace(1) %to
  br label %latch
latch:
  %next = add nsw i32 %i, -1
  %done = icmp slt i32 %next, 0
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The same sum with and without a promise: 0x80000001 + 0x80000001 is 2, and poison where it is not used.
; CASE shared_sum: 0x80000001 5 6 -> 11
define amdgpu_kernel void @shared_sum(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %x = load volatile i32, ptr addrspace(1) %in
  %y = load volatile i32, ptr addrspace(1) %in
  %promised = add nsw i32 %x, %y
  %plain = add i32 %x, %y
  %at = getelementptr i32, ptr addrspace(1) %in, i32 %plain
  %a = load i32, ptr addrspace(1) %at
  %less = add nsw i32 %y, -1
  %other = add nsw i32 %x, %less
  %frozen = freeze i32 %other
  %inRange = icmp eq i32 %frozen, 1
  br i1 %inRange, label %read, label %end
read:
  %before = getelementptr i32, ptr addrspace(1) %in, i32 %frozen
  %b = load i32, ptr addrspace(1) %before
  br label %end
end:
  %second = phi i32 [ %b, %read ], [ 5, %0 ]
  %sum = add i32 %a, %second
  store i32 %sum, ptr addrspace(1) %out
  ret void
}

; Rows at a distance that is only known at run time, walked backwards with a 64-bit counter.
; CASE columns x2: -2 1 2 3 4 5 6 -> 531 642
define amdgpu_kernel void @columns(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %short = load i32, ptr addrspace(1) %in
  %stride = sext i32 %short to i64
  %own = zext i32 %id to i64
  %last = getelementptr i32, ptr addrspace(1) %in, i64 5
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %digits = phi i32 [ 0, %entry ], [ %more, %loop ]
  %row = mul i64 %i, %stride
  %index = add i64 %row, %own
  %at = getelementptr i32, ptr addrspace(1) %last, i64 %index
  %value = load i32, ptr addrspace(1) %at
  %shifted = mul i32 %digits, 10
  %more = add i32 %shifted, %value
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, 3
  br i1 %done, label %exit, label %loop
exit:
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %more, ptr addrspace(1) %to
  ret void
}
