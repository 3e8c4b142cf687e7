; Buffer accesses merge, and take constants from their offsets, only where that is exact.
; RUN: llc -mcpu=gfx1100 %s | filecheck %s

; CHECK-LABEL: merged:
; CHECK: buffer_load_b64 {{.*}} offen{{$}}
; CHECK: buffer_store_b64 {{.*}} offen offset:8
define void @merged(<4 x i32> inreg %r, i32 %i) {
  %o0 = shl i32 %i, 4
  %o1 = add i32 %o0, 4
  %o2 = add i32 %o0, 8
  %o3 = add i32 %o0, 12
  %b = call i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32> %r, i32 %o1, i32 0, i32 0)
  %a = call i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32> %r, i32 %o0, i32 0, i32 0)
  call void @llvm.amdgcn.raw.buffer.store.i32(i32 %a, <4 x i32> %r, i32 %o2, i32 0, i32 0)
  call void @llvm.amdgcn.raw.buffer.store.i32(i32 %b, <4 x i32> %r, i32 %o3, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: swizzled:
; CHECK-COUNT-2: buffer_load_b32
define i32 @swizzled(<4 x i32> inreg %r) {
  %a = call i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32> %r, i32 0, i32 0, i32 8)
  %b = call i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32> %r, i32 4, i32 0, i32 8)
  %s = add i32 %a, %b
  ret i32 %s
}

; CHECK-LABEL: store_between:
; CHECK: buffer_load_b32
; CHECK: buffer_store_b32
; CHECK: buffer_load_b32
define i32 @store_between(<4 x i32> inreg %r, i32 %i) {
  %a = call i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32> %r, i32 0, i32 0, i32 0)
  call void @llvm.amdgcn.raw.buffer.store.i32(i32 %i, <4 x i32> %r, i32 %i, i32 0, i32 0)
  %b = call i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32> %r, i32 4, i32 0, i32 0)
  %s = add i32 %a, %b
  ret i32 %s
}

; CHECK-LABEL: may_wrap:
; CHECK: buffer_load_b32 {{.*}} offen{{$}}
define i32 @may_wrap(<4 x i32> inreg %r, i32 %i) {
  %o = add i32 %i, 16
  %a = call i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32> %r, i32 %o, i32 0, i32 0)
  ret i32 %a
}

; The descriptor shows that a masked lane stays out of range; the second one's size is not known.
; CHECK-LABEL: masked:
; CHECK-DAG: buffer_load_b32 {{.*}} offen offset:64
; CHECK-DAG: buffer_load_u8 {{.*}} offen{{$}}
define i32 @masked(ptr addrspace(1) inreg %p, i64 inreg %size, i32 %i, i1 %c) {
  %known = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %p, i16 0, i64 2147483646, i32 822243328)
  %unknown = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %p, i16 0, i64 %size, i32 822243328)
  %row = shl i32 %i, 8
  %at = or disjoint i32 %row, 64
  %o = select i1 %c, i32 %at, i32 -2147483648
  %a = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %known, i32 %o, i32 0, i32 0)
  %b = call i8 @llvm.amdgcn.raw.ptr.buffer.load.i8(ptr addrspace(8) %unknown, i32 %o, i32 0, i32 0)
  %w = zext i8 %b to i32
  %s = add i32 %a, %w
  ret i32 %s
}

; A loop steps byte offsets, not indices.
; CHECK-LABEL: stepped:
; CHECK: .LBB
; CHECK-NOT: lshl
; CHECK: s_cbranch
define i32 @stepped(<4 x i32> inreg %r, i32 %first, i32 %second, i32 inreg %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %first, %entry ], [ %i1, %loop ]
  %j = phi i32 [ %second, %entry ], [ %j1, %loop ]
  %k = phi i32 [ 0, %entry ], [ %k1, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %s2, %loop ]
  %i1 = add i32 %i, 64
  %j1 = add i32 %j, %n
  %oi = shl i32 %i1, 2
  %oj = shl i32 %j1, 2
  %a = call i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32> %r, i32 %oi, i32 0, i32 0)
  %b = call i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32> %r, i32 %oj, i32 0, i32 0)
  %s1 = add i32 %sum, %a
  %s2 = xor i32 %s1, %b
  %k1 = add i32 %k, 1
  %more = icmp ult i32 %k1, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %s2
}
