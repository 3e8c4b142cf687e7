; Constants come out of swizzled and padded LDS addresses, those of transposing loads too.
; RUN: llc -mcpu=gfx950 %s | filecheck %s

@tile = external addrspace(3) global [0 x i8], align 16

; CHECK-LABEL: padded:
; CHECK-DAG: ds_read_b64_tr_b16 {{.*}}, [[AT:v[0-9]+]]{{$}}
; CHECK-DAG: ds_read_b64_tr_b16 {{.*}}, [[AT]] offset:4160
define amdgpu_kernel void @padded(ptr addrspace(1) %out) {
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %lane = and i32 %item, 63
  %first = shl i32 %lane, 5
  %second = xor i32 %first, 4096
  %row1 = lshr i32 %first, 6
  %row2 = lshr i32 %second, 6
  %pad1 = and i32 %row1, -16
  %pad2 = and i32 %row2, -16
  %o1 = add i32 %first, %pad1
  %o2 = add i32 %second, %pad2
  %p1 = getelementptr i8, ptr addrspace(3) @tile, i32 %o1
  %p2 = getelementptr i8, ptr addrspace(3) @tile, i32 %o2
  %a = call <4 x i16> @llvm.amdgcn.ds.read.tr16.b64.v4i16(ptr addrspace(3) %p1)
  %b = call <4 x i16> @llvm.amdgcn.ds.read.tr16.b64.v4i16(ptr addrspace(3) %p2)
  %s = xor <4 x i16> %a, %b
  store <4 x i16> %s, ptr addrspace(1) %out
  ret void
}
