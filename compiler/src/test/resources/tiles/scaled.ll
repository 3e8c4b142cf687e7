; C = A * B, by a cluster of two workgroups that have 16 rows each and share B by multicast. A is 32 x 128 in fp8, and B is
; stored as 16 x 128 in fp4; each is followed by four scales for each row. Wave 0 only loads, and hands over to wave 1 at a
; named barrier.
@left = addrspace(3) global [16 x [128 x i8]] poison, align 16
@right = addrspace(3) global [16 x [64 x i8]] poison, align 16
@full = internal addrspace(3) global target("amdgcn.named.barrier", 0) poison

define amdgpu_kernel void @test(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %c) "amdgpu-flat-work-group-size"="64,64" "amdgpu-cluster-dims"="2,1,1" {
entry:
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %tile = call i32 @llvm.amdgcn.workgroup.id.x()
  %wave = call i32 @llvm.amdgcn.wave.id()
  call void @llvm.amdgcn.s.barrier.join(ptr addrspace(3) @full)
  call void @llvm.amdgcn.s.cluster.barrier()
  %loads = icmp eq i32 %wave, 0
  br i1 %loads, label %load, label %multiply

load:
  %from.a = getelementptr [128 x <4 x i32>], ptr addrspace(1) %a, i32 %tile, i32 %item
  %to.a = getelementptr <4 x i32>, ptr addrspace(3) @left, i32 %item
  call void @llvm.amdgcn.global.load.async.to.lds.b128(ptr addrspace(1) %from.a, ptr addrspace(3) %to.a, i32 0, i32 0)
  call void @llvm.amdgcn.global.load.async.to.lds.b128(ptr addrspace(1) %from.a, ptr addrspace(3) %to.a, i32 512, i32 0)
  call void @llvm.amdgcn.global.load.async.to.lds.b128(ptr addrspace(1) %from.a, ptr addrspace(3) %to.a, i32 1024, i32 0)
  call void @llvm.amdgcn.global.load.async.to.lds.b128(ptr addrspace(1) %from.a, ptr addrspace(3) %to.a, i32 1536, i32 0)
  %from.b = getelementptr <4 x i32>, ptr addrspace(1) %b, i32 %item
  %to.b = getelementptr <4 x i32>, ptr addrspace(3) @right, i32 %item
  call void @llvm.amdgcn.cluster.load.async.to.lds.b128(ptr addrspace(1) %from.b, ptr addrspace(3) %to.b, i32 0, i32 0, i32 3)
  call void @llvm.amdgcn.cluster.load.async.to.lds.b128(ptr addrspace(1) %from.b, ptr addrspace(3) %to.b, i32 512, i32 0, i32 3)
  call void @llvm.amdgcn.s.wait.asynccnt(i16 0)
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier.signal.var(ptr addrspace(3) @full, i32 2)
  ret void

multiply:
  call void @llvm.amdgcn.s.barrier.signal.var(ptr addrspace(3) @full, i32 2)
  call void @llvm.amdgcn.s.barrier.wait(i16 1)
  fence syncscope("workgroup") acquire
  %line = and i32 %item, 15
  %group = lshr i32 %item, 4
  %half = and i32 %group, 1
  ; The halves of the wave take 16 bytes in turn.
  %at.x = getelementptr [8 x <4 x i32>], ptr addrspace(3) @left, i32 %line, i32 %half
  %at.x1 = getelementptr i8, ptr addrspace(3) %at.x, i32 32
  %at.x2 = getelementptr i8, ptr addrspace(3) %at.x, i32 64
  %at.x3 = getelementptr i8, ptr addrspace(3) %at.x, i32 96
  %x0 = load i128, ptr addrspace(3) %at.x, align 16
  %x1 = load i128, ptr addrspace(3) %at.x1, align 16
  %x2 = load i128, ptr addrspace(3) %at.x2, align 16
  %x3 = load i128, ptr addrspace(3) %at.x3, align 16
  %xs0 = insertelement <4 x i128> poison, i128 %x0, i32 0
  %xs1 = insertelement <4 x i128> %xs0, i128 %x1, i32 1
  %xs2 = insertelement <4 x i128> %xs1, i128 %x2, i32 2
  %xs3 = insertelement <4 x i128> %xs2, i128 %x3, i32 3
  %x = bitcast <4 x i128> %xs3 to <16 x i32>
  %at.y = getelementptr [4 x <4 x i32>], ptr addrspace(3) @right, i32 %line, i32 %half
  %at.y1 = getelementptr i8, ptr addrspace(3) %at.y, i32 32
  %y0 = load <4 x i32>, ptr addrspace(3) %at.y
  %y1 = load <4 x i32>, ptr addrspace(3) %at.y1
  %y = shufflevector <4 x i32> %y0, <4 x i32> %y1, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
  %top = shl i32 %tile, 4
  %row = add i32 %top, %line
  %at.sx = getelementptr [1024 x i32], ptr addrspace(1) %a, i32 1, i32 %row
  %at.sy = getelementptr [256 x i32], ptr addrspace(1) %b, i32 1, i32 %line
  %sx = load i32, ptr addrspace(1) %at.sx
  %sy = load i32, ptr addrspace(1) %at.sy
  %sum = call <8 x float> @llvm.amdgcn.wmma.scale.f32.16x16x128.f8f6f4.v8f32.v8i32.v16i32(i32 4, <8 x i32> %y, i32 0, <16 x i32> %x, i16 0, <8 x float> zeroinitializer, i32 0, i32 0, i32 %sy, i32 1, i32 0, i32 %sx, i1 false, i1 false)
  %place = getelementptr [2 x <8 x float>], ptr addrspace(1) %c, i32 %row, i32 %half
  store <8 x float> %sum, ptr addrspace(1) %place, align 16
  ret void
}
