; A flag leaves one divergent loop, is tested in a second, and is used after that too. Lanes leave the second loop at
; different times, so the mask from its last iteration does not have them all.

; CASE through_two_loops x4: 1 1 0 1 -> 7 7 9 7
define amdgpu_kernel void @through_two_loops(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %source = getelementptr i32, ptr addrspace(1) %in, i32 %item
  %target = getelementptr i32, ptr addrspace(1) %out, i32 %item
  %pair = load <2 x i32>, ptr addrspace(1) %in
  %one = extractelement <2 x i32> %pair, i32 0
  %other = extractelement <2 x i32> %pair, i32 1
  br label %first
first:
  %i = phi i32 [ 0, %entry ], [ %i.next, %first ]
  %loaded = load volatile i32, ptr addrspace(1) %source
  %flag = icmp ne i32 %loaded, 0
  %i.next = add i32 %i, %one
  %first.again = icmp ule i32 %i.next, %item
  br i1 %first.again, label %first, label %second
second:
  %j = phi i32 [ 0, %first ], [ %j.next, %second ]
  %passing = select i1 %flag, i32 %j, i32 3
  store volatile i32 %passing, ptr addrspace(1) %target
  %j.next = add i32 %j, %other
  %second.again = icmp ule i32 %j.next, %item
  br i1 %second.again, label %second, label %done
done:
  %result = select i1 %flag, i32 7, i32 9
  store i32 %result, ptr addrspace(1) %target
  ret void
}
