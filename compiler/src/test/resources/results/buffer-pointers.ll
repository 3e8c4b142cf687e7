; A buffer fat pointer is a descriptor and an offset.

; Six bytes from an odd offset.
; CASE misaligned: 0x44332211 0x88776655 -> 0x55443322 0x7766
define amdgpu_kernel void @misaligned(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %descriptor = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %in, i16 0, i64 8, i32 822243328)
  %start = addrspacecast ptr addrspace(8) %descriptor to ptr addrspace(7)
  %odd = getelementptr i8, ptr addrspace(7) %start, i32 1
  %value = load <3 x i16>, ptr addrspace(7) %odd, align 1, !nontemporal !{i32 1}
  store <3 x i16> %value, ptr addrspace(7) %start, align 2
  %copy = load volatile <3 x i16>, ptr addrspace(7) %start, align 4
  store <3 x i16> %copy, ptr addrspace(1) %out, align 4
  ret void
}
