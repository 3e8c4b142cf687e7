; Which instructions reach memory, and how accesses are merged.
; RUN: llc -mcpu=gfx942 %s | filecheck %s

; A scalar load does not see vector stores, so it may not follow one that could overlap.
; CHECK-LABEL: scalar_until_written:
; CHECK: s_load_dword s{{[0-9]+}}, s[{{[0-9:]+}}], 0x40
; CHECK: global_store_dword
; CHECK: global_load_dword v{{[0-9]+}}, v{{[0-9]+}}, s[{{[0-9:]+}}] offset:128
define amdgpu_kernel void @scalar_until_written(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %first.at = getelementptr i8, ptr addrspace(1) %in, i64 64
  %first = load i32, ptr addrspace(1) %first.at
  store i32 %first, ptr addrspace(1) %out
  %second.at = getelementptr i8, ptr addrspace(1) %in, i64 128
  %second = load i32, ptr addrspace(1) %second.at
  store i32 %second, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: merged_across_each_other:
; CHECK: global_load_dwordx2
; CHECK-NOT: global_
; CHECK: global_store_dwordx2
; CHECK-NOT: global_
; CHECK: s_setpc_b64
define void @merged_across_each_other(ptr addrspace(1) %p) {
  %q = getelementptr i32, ptr addrspace(1) %p, i64 1
  %a = load i32, ptr addrspace(1) %p
  %a1 = add i32 %a, 1
  store i32 %a1, ptr addrspace(1) %p
  %b = load i32, ptr addrspace(1) %q
  %b1 = add i32 %b, 1
  store i32 %b1, ptr addrspace(1) %q
  ret void
}

; CHECK-LABEL: lds_pair:
; CHECK: ds_read2_b32 v[{{[0-9:]+}}], v0 offset1:17
define float @lds_pair(ptr addrspace(3) %p) {
  %q = getelementptr float, ptr addrspace(3) %p, i32 17
  %a = load float, ptr addrspace(3) %p
  %b = load float, ptr addrspace(3) %q
  %sum = fadd float %a, %b
  ret float %sum
}

; CHECK-LABEL: one_element:
; CHECK: global_load_dword v0, v[0:1], off offset:8
define i32 @one_element(ptr addrspace(1) %p) {
  %all = load <4 x i32>, ptr addrspace(1) %p
  %third = extractelement <4 x i32> %all, i32 2
  ret i32 %third
}

; The store at 12 may not sink to the one at 0, past the second half of a pair of loads.
; CHECK-LABEL: store_before_pair:
; CHECK: ds_write_b32 v0, v1 offset:12
; CHECK: ds_read2_b32 v[{{[0-9:]+}}], v0 offset1:3
; CHECK: ds_write_b32 v0, v2{{$}}
define float @store_before_pair(ptr addrspace(3) %p, <2 x half> %x, i32 %y) {
  %q = getelementptr i8, ptr addrspace(3) %p, i32 12
  store <2 x half> %x, ptr addrspace(3) %q
  %a = load float, ptr addrspace(3) %q
  %b = load float, ptr addrspace(3) %p
  store i32 %y, ptr addrspace(3) %p
  %sum = fadd float %a, %b
  ret float %sum
}

; The first guess of a compare-and-swap loop is an atomic load, not a scalar one that races with other waves.
; CHECK-LABEL: first_guess:
; CHECK: global_load_dword {{.*}} sc1
; CHECK: global_atomic_cmpswap
define amdgpu_kernel void @first_guess(ptr addrspace(1) %p, i32 %x) {
  %old = atomicrmw nand ptr addrspace(1) %p, i32 %x syncscope("agent") monotonic
  ret void
}

; Merging shows that the loads are equal, so %sum is %shifted. The index must still be taken for uniform.
; CHECK-LABEL: uniform_after_merging:
; CHECK: global_store_short
define amdgpu_kernel void @uniform_after_merging(ptr addrspace(1) %out, ptr addrspace(1) noalias %table) {
entry:
  %slot = alloca ptr addrspace(1), addrspace(5)
  %first = load i16, ptr addrspace(1) %table, align 16
  %shifted = shl nuw i16 %first, 5
  store volatile ptr addrspace(1) %table, ptr addrspace(5) %slot
  %p = load volatile ptr addrspace(1), ptr addrspace(5) %slot
  %a = load <8 x i32>, ptr addrspace(1) %p, align 4
  %b = load <8 x i32>, ptr addrspace(1) %p, align 16
  %zeros = xor <8 x i32> %b, %a
  %zero = extractelement <8 x i32> %zeros, i32 4
  %short = trunc nuw i32 %zero to i16
  %sum = add i16 %shifted, %short
  %nonzero = icmp ne i16 0, %sum
  br i1 %nonzero, label %join, label %pick
pick:
  %index = zext nneg i16 %shifted to i32
  %picked = extractelement <3 x i16> <i16 2, i16 -1, i16 -1>, i32 %index
  br label %join
join:
  %result = phi i16 [%shifted, %entry], [%picked, %pick]
  store i16 %result, ptr addrspace(1) %out
  ret void
}
