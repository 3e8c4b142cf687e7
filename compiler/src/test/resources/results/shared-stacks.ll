; ONLY gfx1250 gfx1251

; Each lane adds to its neighbour's stack through a flat pointer, with atomics of both sizes.
; CASE neighbours x2: 10 20 -> 30 31 30 31
define amdgpu_kernel void @neighbours(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %narrow = alloca i32, addrspace(5)
  %wide = alloca i64, align 8, addrspace(5)
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %item
  %own = load i32, ptr addrspace(1) %from
  %own64 = zext i32 %own to i64
  %more = add i64 %own64, 1
  store i32 %own, ptr addrspace(5) %narrow
  store i64 %more, ptr addrspace(5) %wide
  %narrow.flat = addrspacecast ptr addrspace(5) %narrow to ptr
  %wide.flat = addrspacecast ptr addrspace(5) %wide to ptr
  %narrow.other = call ptr @llvm.amdgcn.update.dpp.p0(ptr null, ptr %narrow.flat, i32 177, i32 15, i32 15, i1 false)
  %wide.other = call ptr @llvm.amdgcn.update.dpp.p0(ptr null, ptr %wide.flat, i32 177, i32 15, i32 15, i1 false)
  %old = atomicrmw add ptr %narrow.other, i32 %own syncscope("wavefront") seq_cst
  %old64 = atomicrmw add ptr %wide.other, i64 %own64 syncscope("wavefront") seq_cst
  fence syncscope("workgroup") seq_cst
  %sum = load i32, ptr addrspace(5) %narrow
  %sum64 = load i64, ptr addrspace(5) %wide
  %low = trunc i64 %sum64 to i32
  %first = getelementptr [2 x i32], ptr addrspace(1) %out, i32 %item, i32 0
  %second = getelementptr [2 x i32], ptr addrspace(1) %out, i32 %item, i32 1
  store i32 %sum, ptr addrspace(1) %first
  store i32 %low, ptr addrspace(1) %second
  ret void
}

; A buffer's size has 45 bits, of which the low seven share a dword with its address.
; CASE wide_records: 7 8 9 -> 8 0 9
define amdgpu_kernel void @wide_records(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %short = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %in, i16 0, i64 8, i32 0)
  %long = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %in, i16 0, i64 1099511627776, i32 0)
  %inside = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %short, i32 4, i32 0, i32 0)
  %outside = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %short, i32 8, i32 0, i32 0)
  %far = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %long, i32 8, i32 0, i32 0)
  %one = insertelement <3 x i32> poison, i32 %inside, i32 0
  %two = insertelement <3 x i32> %one, i32 %outside, i32 1
  %three = insertelement <3 x i32> %two, i32 %far, i32 2
  store <3 x i32> %three, ptr addrspace(1) %out, align 4
  ret void
}
