; RUN: llc -mcpu=gfx942 %s | filecheck %s

; A column of a matrix takes one scalar addition for each element.
; CHECK-LABEL: column:
; CHECK: [[LOOP:.LBB0_[0-9]+]]:
; CHECK-NOT: {{mul|ashr}}
; CHECK: global_load_dword v{{[0-9]+}}, v0, s[[[LOW:[0-9]+]]:
; CHECK-NOT: {{mul|ashr}}
; CHECK: s_add_u32 s[[LOW]], s{{[0-9]+}}, s[[LOW]]
; CHECK-NOT: {{mul|ashr}}
; CHECK: s_cbranch_scc0 [[LOOP]]
define amdgpu_kernel void @column(ptr addrspace(1) %matrix, i32 %n) {
entry:
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %y = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %row = mul nsw i32 %y, %n
  %index = add nsw i32 %row, %x
  %at = getelementptr i32, ptr addrspace(1) %matrix, i32 %index
  %element = load i32, ptr addrspace(1) %at
  %more = add i32 %sum, %element
  %next = add nuw nsw i32 %y, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  store i32 %more, ptr addrspace(1) %matrix
  ret void
}

; A constant deep in an index makes two loads one.
; CHECK-LABEL: neighbours:
; CHECK: global_load_dwordx2
define i32 @neighbours(ptr addrspace(1) %p, i32 %i, i32 %j) {
  %first = add nsw i32 %i, %j
  %after = add nsw i32 %i, 1
  %second = add nsw i32 %after, %j
  %a = getelementptr i32, ptr addrspace(1) %p, i32 %first
  %b = getelementptr i32, ptr addrspace(1) %p, i32 %second
  %x = load i32, ptr addrspace(1) %a
  %y = load i32, ptr addrspace(1) %b
  %sum = add i32 %x, %y
  ret i32 %sum
}

; Frozen, the second index may have wrapped.
; CHECK-LABEL: frozen:
; CHECK-COUNT-2: global_load_dword v
define i32 @frozen(ptr addrspace(1) %p, i32 %i) {
  %after = add nsw i32 %i, 1
  %second = freeze i32 %after
  %a = getelementptr i32, ptr addrspace(1) %p, i32 %i
  %b = getelementptr i32, ptr addrspace(1) %p, i32 %second
  %x = load i32, ptr addrspace(1) %a
  %y = load i32, ptr addrspace(1) %b
  %sum = add i32 %x, %y
  ret i32 %sum
}

; A flat instruction takes an offset only from a base in the same object.
; CHECK-LABEL: flat_offsets:
; CHECK: flat_store_dword v[0:1], v4 offset:16
; CHECK: flat_store_dword v[{{[0-9:]+}}], v4{{$}}
define void @flat_offsets(ptr %inside, ptr %anywhere, i32 %value) {
  %a = getelementptr inbounds i8, ptr %inside, i64 16
  store i32 %value, ptr %a
  %b = getelementptr i8, ptr %anywhere, i64 16
  store i32 %value, ptr %b
  ret void
}

; A load goes ahead of a store to another offset.
; CHECK-LABEL: in_place:
; CHECK-COUNT-2: global_load_dword
; CHECK-COUNT-2: global_store_dword
define void @in_place(ptr addrspace(1) %p) {
  %x = load i32, ptr addrspace(1) %p
  %x2 = add i32 %x, 1
  store i32 %x2, ptr addrspace(1) %p
  %q = getelementptr i8, ptr addrspace(1) %p, i64 64
  %y = load i32, ptr addrspace(1) %q
  %y2 = add i32 %y, 1
  store i32 %y2, ptr addrspace(1) %q
  ret void
}

; CHECK-LABEL: far_pair:
; CHECK: ds_read2st64_b32 v[{{[0-9:]+}}], v0 offset1:16
define i32 @far_pair(ptr addrspace(3) %p) {
  %q = getelementptr i8, ptr addrspace(3) %p, i32 4096
  %x = load i32, ptr addrspace(3) %p
  %y = load i32, ptr addrspace(3) %q
  %sum = add i32 %x, %y
  ret i32 %sum
}
