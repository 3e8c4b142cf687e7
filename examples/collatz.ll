; The steps that each of 1, 2, 3... takes to reach 1: lanes leave the loop at different times.
;
;   wavesmith run collatz.ll -mcpu=gfx942 --global-size 10 --arg out=i32:10

define amdgpu_kernel void @collatz(ptr addrspace(1) %steps) {
entry:
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %start = add i32 %item, 1
  br label %test

test:
  %n = phi i32 [ %start, %entry ], [ %next, %step ]
  %count = phi i32 [ 0, %entry ], [ %more, %step ]
  %arrived = icmp eq i32 %n, 1
  br i1 %arrived, label %done, label %step

step:
  %odd = trunc i32 %n to i1
  %half = lshr i32 %n, 1
  %triple = mul i32 %n, 3
  %up = add i32 %triple, 1
  %next = select i1 %odd, i32 %up, i32 %half
  %more = add i32 %count, 1
  br label %test

done:
  %at = getelementptr i32, ptr addrspace(1) %steps, i32 %item
  store i32 %count, ptr addrspace(1) %at
  ret void
}
