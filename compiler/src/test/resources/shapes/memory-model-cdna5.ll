; An agent has several L2 caches, and accesses can pass their write-backs and invalidations.
; RUN: llc -mcpu=gfx1250 %s | filecheck %s

; CHECK-LABEL: agent:
; CHECK: global_store_b32
; CHECK-NEXT: s_wait_storecnt 0x0
; CHECK-NEXT: global_wb scope:SCOPE_DEV
; CHECK-NEXT: s_wait_storecnt 0x0
; CHECK-NEXT: global_inv scope:SCOPE_DEV
; CHECK-NEXT: s_wait_loadcnt 0x0
; CHECK-NEXT: global_load_b32
define i32 @agent(ptr addrspace(1) %data, i32 %value) {
  store i32 %value, ptr addrspace(1) %data
  fence syncscope("agent") acq_rel
  %seen = load i32, ptr addrspace(1) %data
  ret i32 %seen
}

; CHECK-LABEL: cluster:
; CHECK: global_store_b32
; CHECK-NEXT: s_wait_storecnt 0x0
; CHECK-NEXT: global_inv scope:SCOPE_SE
; CHECK-NEXT: global_load_b32
define i32 @cluster(ptr addrspace(1) %data, i32 %value) {
  store i32 %value, ptr addrspace(1) %data
  fence syncscope("cluster") acq_rel
  %seen = load i32, ptr addrspace(1) %data
  ret i32 %seen
}

; A workgroup shares one cache, but not one queue to it.
; CHECK-LABEL: workgroup:
; CHECK: global_store_b32
; CHECK-NEXT: s_wait_storecnt 0x0
; CHECK-NEXT: global_load_b32
define i32 @workgroup(ptr addrspace(1) %data, i32 %value) {
  store i32 %value, ptr addrspace(1) %data
  fence syncscope("workgroup") acq_rel
  %seen = load i32, ptr addrspace(1) %data
  ret i32 %seen
}

; An atomic store must not be replayed with an earlier access.
; CHECK-LABEL: once:
; CHECK: global_store_b32
; CHECK-NEXT: s_wait_xcnt 0x0
; CHECK-NEXT: global_store_b32 {{.*}} scope:SCOPE_DEV
define void @once(ptr addrspace(1) %data, ptr addrspace(1) %flag, i32 %value) {
  store i32 %value, ptr addrspace(1) %data
  store atomic i32 %value, ptr addrspace(1) %flag syncscope("agent") monotonic, align 4
  ret void
}

; CHECK-LABEL: cooperative:
; CHECK: global_load_b128 {{.*}} scope:SCOPE_DEV
; CHECK-NOT: global_inv
define <4 x i32> @cooperative(ptr addrspace(1) %data) {
  %seen = call <4 x i32> @llvm.amdgcn.cooperative.atomic.load.8x16B.p1(ptr addrspace(1) %data, i32 2, metadata !0)
  ret <4 x i32> %seen
}

; CHECK-LABEL: system_float:
; CHECK: global_atomic_max_num_f64 {{.*}} scope:SCOPE_SYS
define void @system_float(ptr addrspace(1) %data, double %value) {
  %old = atomicrmw fmax ptr addrspace(1) %data, double %value monotonic
  ret void
}

; Other lanes can reach a lane's stack.
; CHECK-LABEL: stack:
; CHECK: src_flat_scratch_base_lo
; CHECK: flat_atomic_add_u32
define void @stack(ptr addrspace(5) %slot) {
  %old = atomicrmw add ptr addrspace(5) %slot, i32 1 syncscope("workgroup") monotonic
  ret void
}

!0 = !{!"workgroup"}
