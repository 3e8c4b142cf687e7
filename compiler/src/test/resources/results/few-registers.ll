; ONLY gfx803 gfx900 gfx908 gfx942 gfx1100 gfx1250

; Assembly takes every register of the budget, so none can be set aside for the copies between spill slots.
; CASE rotating x2: 1 2 3 4 5 6 7 8 -> 3 4 1 2 7 8 5 6
define amdgpu_kernel void @rotating(ptr addrspace(1) %out, ptr addrspace(1) %in) "amdgpu-num-vgpr"="6" {
entry:
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr <4 x i32>, ptr addrspace(1) %in, i32 %item
  %first = load <4 x i32>, ptr addrspace(1) %from
  br label %loop

loop:
  %round = phi i32 [ 0, %entry ], [ %next, %loop ]
  %values = phi <4 x i32> [ %first, %entry ], [ %rotated, %loop ]
  call void asm sideeffect "", "v,v,v,v,v,v"(i32 1, i32 2, i32 3, i32 4, i32 5, i32 6)
  %rotated = shufflevector <4 x i32> %values, <4 x i32> poison, <4 x i32> <i32 1, i32 2, i32 3, i32 0>
  %next = add i32 %round, 1
  %again = icmp ult i32 %next, 6
  br i1 %again, label %loop, label %done

done:
  %to = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 %item
  store <4 x i32> %rotated, ptr addrspace(1) %to
  ret void
}
