; C = A * B in f16, by two waves. A is 32 x 100 and B is 100 x 16, so the last tiles reach past their tensors.
; Wave 0 copies A, with 16 bytes of padding after each row. Wave 1 copies B, which transposing loads then read.
@left = addrspace(3) global [32 x [40 x half]] poison, align 16
@right = addrspace(3) global [32 x [16 x half]] poison, align 16
@sums = addrspace(3) global [32 x [16 x float]] poison, align 16

define internal <4 x i32> @addresses(ptr addrspace(1) %global, ptr addrspace(3) %lds) alwaysinline {
  %near = ptrtoint ptr addrspace(3) %lds to i32
  %far = ptrtoint ptr addrspace(1) %global to i64
  %typed = or i64 %far, u0x8000000000000000
  %pair = insertelement <2 x i64> <i64 1, i64 0>, i64 %typed, i32 1
  %words = bitcast <2 x i64> %pair to <4 x i32>
  %group = insertelement <4 x i32> %words, i32 %near, i32 1
  ret <4 x i32> %group
}

define internal <8 x i32> @shape(i16 %flags, i16 %width, i16 %height, i16 %columns, i16 %stride) alwaysinline {
  %v1 = insertelement <16 x i16> zeroinitializer, i16 %flags, i32 1
  %v2 = insertelement <16 x i16> %v1, i16 %width, i32 3
  %v3 = insertelement <16 x i16> %v2, i16 %height, i32 5
  %v4 = insertelement <16 x i16> %v3, i16 %columns, i32 7
  %v5 = insertelement <16 x i16> %v4, i16 32, i32 8
  %v6 = insertelement <16 x i16> %v5, i16 %stride, i32 10
  %group = bitcast <16 x i16> %v6 to <8 x i32>
  ret <8 x i32> %group
}

define internal void @barrier() alwaysinline convergent {
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  ret void
}

define amdgpu_kernel void @test(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %c) "amdgpu-flat-work-group-size"="64,64" {
entry:
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %line = and i32 %item, 15
  %group = lshr i32 %item, 4
  %half = and i32 %group, 1
  %wave = call i32 @llvm.amdgcn.wave.id()
  %leads = icmp eq i32 %wave, 0
  %top = shl i32 %wave, 4
  %row = add i32 %top, %line
  %eighth = and i32 %item, 7
  %side = lshr i32 %line, 3
  br label %step

step:
  %k = phi i32 [ 0, %entry ], [ %next, %step ]
  %sum = phi <8 x float> [ zeroinitializer, %entry ], [ %more, %step ]
  %rest32 = sub i32 100, %k
  %rest = trunc i32 %rest32 to i16
  %from.a = getelementptr half, ptr addrspace(1) %a, i32 %k
  %where.a = call <4 x i32> @addresses(ptr addrspace(1) %from.a, ptr addrspace(3) @left)
  %shape.a = call <8 x i32> @shape(i16 u0x6d1, i16 %rest, i16 32, i16 32, i16 100)
  %from.b = getelementptr [16 x half], ptr addrspace(1) %b, i32 %k
  %where.b = call <4 x i32> @addresses(ptr addrspace(1) %from.b, ptr addrspace(3) @right)
  %shape.b = call <8 x i32> @shape(i16 1, i16 16, i16 %rest, i16 16, i16 16)
  %where = select i1 %leads, <4 x i32> %where.a, <4 x i32> %where.b
  %shape = select i1 %leads, <8 x i32> %shape.a, <8 x i32> %shape.b
  call void @llvm.amdgcn.tensor.load.to.lds.d2(<4 x i32> %where, <8 x i32> %shape, i32 0)
  call void @llvm.amdgcn.s.wait.tensorcnt(i16 0)
  call void @barrier()
  %at = getelementptr [40 x half], ptr addrspace(3) @left, i32 %row
  %mine = getelementptr <16 x half>, ptr addrspace(3) %at, i32 %half
  %x = load <16 x half>, ptr addrspace(3) %mine, align 16
  %at0 = getelementptr [2 x [8 x [2 x <8 x half>]]], ptr addrspace(3) @right, i32 %half, i32 0, i32 %eighth, i32 %side
  %at1 = getelementptr [2 x [8 x [2 x <8 x half>]]], ptr addrspace(3) @right, i32 %half, i32 1, i32 %eighth, i32 %side
  %y0 = call <8 x half> @llvm.amdgcn.ds.load.tr16.b128.v8f16(ptr addrspace(3) %at0)
  %y1 = call <8 x half> @llvm.amdgcn.ds.load.tr16.b128.v8f16(ptr addrspace(3) %at1)
  %y = shufflevector <8 x half> %y0, <8 x half> %y1, <16 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>
  %more = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x32.f16.v8f32.v16f16(i1 false, <16 x half> %y, i1 false, <16 x half> %x, i16 0, <8 x float> %sum, i1 false, i1 false)
  call void @barrier()
  %next = add i32 %k, 32
  %last = icmp uge i32 %next, 100
  br i1 %last, label %finish, label %step

; The factors were swapped, so a lane has eight columns of one row.
finish:
  %place = getelementptr [2 x <8 x float>], ptr addrspace(3) @sums, i32 %row, i32 %half
  store <8 x float> %more, ptr addrspace(3) %place, align 16
  call void @barrier()
  br i1 %leads, label %write, label %exit

write:
  %where.c = call <4 x i32> @addresses(ptr addrspace(1) %c, ptr addrspace(3) @sums)
  %shape.c = call <8 x i32> @shape(i16 2, i16 16, i16 32, i16 16, i16 16)
  call void @llvm.amdgcn.tensor.store.from.lds.d2(<4 x i32> %where.c, <8 x i32> %shape.c, i32 0)
  br label %exit

exit:
  ret void
}
