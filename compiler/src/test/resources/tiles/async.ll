; C = A * B in f16, from two LDS buffers that asynchronous loads fill a step ahead. Each of two waves has 16 rows.
; A is 32 x 128, and B is stored as COLUMNS x 128. The test repeats each line with an @@ for every 16 columns.
@left = addrspace(3) global [2 x [32 x [32 x half]]] poison, align 16
@right = addrspace(3) global [2 x [COLUMNS x [32 x half]]] poison, align 16

define amdgpu_kernel void @test(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %c) "amdgpu-flat-work-group-size"="64,64" "amdgpu-waves-per-eu"="1" {
entry:
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %line = and i32 %item, 15
  %group = lshr i32 %item, 4
  %half = and i32 %group, 1
  %wave = lshr i32 %item, 5
  %top = shl i32 %wave, 4
  %row = add i32 %top, %line
  %copied = lshr i32 %item, 2
  %lower = add i32 %copied, 16
  %part = and i32 %item, 3
  br label %step

; Step -1 only loads.
step:
  %k = phi i32 [ -1, %entry ], [ %next, %done ]
  %sum@@ = phi <8 x float> [ zeroinitializer, %entry ], [ %kept@@, %done ]
  %next = add i32 %k, 1
  %now = and i32 %k, 1
  %later = and i32 %next, 1
  %ahead = and i32 %next, 3
  %a0 = getelementptr [4 x [4 x <8 x half>]], ptr addrspace(1) %a, i32 %copied, i32 %ahead, i32 %part
  %l0 = getelementptr [32 x [4 x <8 x half>]], ptr addrspace(3) @left, i32 %later, i32 %copied, i32 %part
  call void @llvm.amdgcn.global.load.async.to.lds.b128(ptr addrspace(1) %a0, ptr addrspace(3) %l0, i32 0, i32 0)
  %a1 = getelementptr [4 x [4 x <8 x half>]], ptr addrspace(1) %a, i32 %lower, i32 %ahead, i32 %part
  %l1 = getelementptr [32 x [4 x <8 x half>]], ptr addrspace(3) @left, i32 %later, i32 %lower, i32 %part
  call void @llvm.amdgcn.global.load.async.to.lds.b128(ptr addrspace(1) %a1, ptr addrspace(3) %l1, i32 0, i32 0)
  %b@@ = getelementptr [16 x [4 x [4 x <8 x half>]]], ptr addrspace(1) %b, i32 @@, i32 %copied, i32 %ahead, i32 %part
  %r@@ = getelementptr [TILES x [64 x <8 x half>]], ptr addrspace(3) @right, i32 %later, i32 @@, i32 %item
  call void @llvm.amdgcn.global.load.async.to.lds.b128(ptr addrspace(1) %b@@, ptr addrspace(3) %r@@, i32 0, i32 0)
  %first = icmp slt i32 %k, 0
  br i1 %first, label %done, label %multiply

multiply:
  call void @llvm.amdgcn.s.wait.asynccnt(i16 LOADS)
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %at = getelementptr [32 x [2 x <16 x half>]], ptr addrspace(3) @left, i32 %now, i32 %row, i32 %half
  %x = load <16 x half>, ptr addrspace(3) %at, align 16
  %at@@ = getelementptr [TILES x [16 x [2 x <16 x half>]]], ptr addrspace(3) @right, i32 %now, i32 @@, i32 %line, i32 %half
  %y@@ = load <16 x half>, ptr addrspace(3) %at@@, align 16
  %more@@ = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x32.f16.v8f32.v16f16(i1 false, <16 x half> %y@@, i1 false, <16 x half> %x, i16 0, <8 x float> %sum@@, i1 false, i1 false)
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  br label %done

done:
  %kept@@ = phi <8 x float> [ %sum@@, %step ], [ %more@@, %multiply ]
  %last = icmp eq i32 %k, 3
  br i1 %last, label %exit, label %step

; The factors were swapped, so a lane has eight columns of one row.
exit:
  %c@@ = getelementptr [TILES x [2 x <8 x float>]], ptr addrspace(1) %c, i32 %row, i32 @@, i32 %half
  store <8 x float> %kept@@, ptr addrspace(1) %c@@, align 16
  ret void
}
