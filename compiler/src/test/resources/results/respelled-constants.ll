; A constant means the same however it is spelled.

@table = internal addrspace(4) constant { i32, <2 x i16>, ptr } {
  i32 bitcast (<2 x i16> <i16 1, i16 2> to i32), <2 x i16> bitcast (i32 262147 to <2 x i16>), ptr inttoptr (i32 -1 to ptr) }
@one = internal addrspace(3) global i32 poison

; CASE size_of: 1 2 3 4 5 -> 1 2 3 4 0
define amdgpu_kernel void @size_of(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) %out, ptr addrspace(1) %in, i64 ptrtoint (ptr getelementptr ([4 x i32], ptr null, i32 1) to i64), i1 false)
  ret void
}

; The length is 4, but only once LDS is laid out.
; CASE late_length: 0 -> 0x05050505 0
define amdgpu_kernel void @late_length(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  call void @llvm.memset.p1.i32(ptr addrspace(1) %out, i8 5,
      i32 sub (i32 ptrtoint (ptr addrspace(3) getelementptr (i32, ptr addrspace(3) @one, i32 1) to i32), i32 ptrtoint (ptr addrspace(3) @one to i32)), i1 false)
  ret void
}

; CASE immediate: 0x7f800000 -> 1
define amdgpu_kernel void @immediate(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %x = load float, ptr addrspace(1) %in
  %isInfinite = call i1 @llvm.is.fpclass.f32(float %x, i32 add (i32 500, i32 12))
  %flag = zext i1 %isInfinite to i32
  store i32 %flag, ptr addrspace(1) %out
  ret void
}

; CASE initializers: 0 -> 0x20001 0x40003 -1 0
define amdgpu_kernel void @initializers(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %all = load volatile <4 x i32>, ptr addrspace(4) @table, align 8
  store <4 x i32> %all, ptr addrspace(1) %out, align 4
  ret void
}
