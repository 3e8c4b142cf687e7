; Units that the hardware does not order are ordered by waits, and only where their accesses may overlap.
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950 %s | filecheck %s

@first = addrspace(3) global [256 x i32] poison
@second = addrspace(3) global [256 x i32] poison
@dynamic = external addrspace(3) global [0 x i8], align 16

; CHECK-LABEL: store_over_load:
; CHECK: s_load_dword s
; CHECK-NOT: global_store
; CHECK: s_waitcnt lgkmcnt(0)
; CHECK: global_store_dword
define amdgpu_kernel void @store_over_load(ptr addrspace(1) %out, ptr addrspace(1) %p) {
  %v = load i32, ptr addrspace(1) %p
  store i32 0, ptr addrspace(1) %p
  store i32 %v, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: load_before_release:
; CHECK: s_load_dword s
; CHECK-NOT: s_barrier
; CHECK: s_waitcnt lgkmcnt(0)
; CHECK: s_barrier
define amdgpu_kernel void @load_before_release(ptr addrspace(1) %out, ptr addrspace(1) %p) {
  %v = load i32, ptr addrspace(1) %p
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  store i32 %v, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: distinct_objects:
; CHECK-COUNT-2: buffer_load_dword {{.*}} lds
; CHECK-NOT: vmcnt(0)
; CHECK: s_waitcnt vmcnt(1)
; CHECK-NEXT: ds_read_b32
define amdgpu_kernel void @distinct_objects(ptr addrspace(8) %r, ptr addrspace(1) %out, i32 %i) {
  call void @llvm.amdgcn.raw.ptr.buffer.load.lds(ptr addrspace(8) %r, ptr addrspace(3) @first, i32 4, i32 %i, i32 0, i32 0, i32 0)
  call void @llvm.amdgcn.raw.ptr.buffer.load.lds(ptr addrspace(8) %r, ptr addrspace(3) @second, i32 4, i32 %i, i32 0, i32 0, i32 0)
  %at = getelementptr inbounds i32, ptr addrspace(3) @first, i32 %i
  %v = load i32, ptr addrspace(3) %at
  store i32 %v, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: distinct_addresses:
; CHECK: buffer_load_dword {{.*}} lds
; CHECK-NOT: vmcnt
; CHECK: ds_read_b32
define amdgpu_kernel void @distinct_addresses(ptr addrspace(8) %r, ptr addrspace(1) %out, i32 %i) {
  %far = getelementptr i8, ptr addrspace(3) @dynamic, i32 8192
  call void @llvm.amdgcn.raw.ptr.buffer.load.lds(ptr addrspace(8) %r, ptr addrspace(3) %far, i32 4, i32 %i, i32 0, i32 0, i32 0)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(3) @dynamic, i32 %id
  %v = load i32, ptr addrspace(3) %at
  store i32 %v, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: scopes:
; CHECK: global_load_lds_dword
; CHECK-NOT: vmcnt
; CHECK: ds_read_b32
; CHECK: s_waitcnt vmcnt(0)
; CHECK: ds_read_u8
define i32 @scopes(ptr addrspace(1) %from, ptr addrspace(3) inreg %to, ptr addrspace(3) %a, ptr addrspace(3) %b) {
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %from, ptr addrspace(3) %to, i32 4, i32 0, i32 0), !alias.scope !0
  %x = load volatile i32, ptr addrspace(3) %a, !noalias !0
  %y = load volatile i8, ptr addrspace(3) %b
  %z = zext i8 %y to i32
  %sum = add i32 %x, %z
  ret i32 %sum
}

; A scope that is declared in a loop holds within one trip only.
; CHECK-LABEL: scope_of_one_trip:
; CHECK: .LBB
; CHECK: s_waitcnt vmcnt(0)
; CHECK-NEXT: ds_read_b32
define i32 @scope_of_one_trip(ptr addrspace(1) %from, ptr addrspace(3) inreg %to, ptr addrspace(3) %a, i32 inreg %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %x = load volatile i32, ptr addrspace(3) %a, !noalias !0
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %from, ptr addrspace(3) %to, i32 4, i32 0, i32 0), !alias.scope !0
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %x
}

; CHECK-LABEL: fence_of_a_wave:
; CHECK: ds_read_b32
; CHECK: s_waitcnt lgkmcnt(0)
; CHECK: global_load_lds_dword
define i32 @fence_of_a_wave(ptr addrspace(1) %from, ptr addrspace(3) inreg %to, ptr addrspace(3) %a) {
  %x = load i32, ptr addrspace(3) %a, !noalias !0
  fence syncscope("wavefront") acq_rel
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %from, ptr addrspace(3) %to, i32 4, i32 0, i32 0), !alias.scope !0
  ret i32 %x
}

; CHECK-LABEL: release_of_a_load:
; CHECK: global_load_lds_dword
; CHECK: s_waitcnt vmcnt(0)
; CHECK-NEXT: s_barrier
define void @release_of_a_load(ptr addrspace(1) %from, ptr addrspace(3) inreg %to) {
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %from, ptr addrspace(3) %to, i32 4, i32 0, i32 0)
  call void @llvm.amdgcn.s.waitcnt(i32 49279)
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
