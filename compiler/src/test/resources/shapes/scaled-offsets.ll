; The offset beside a scalar base is signed on gfx1250, and may count elements.
; RUN: llc -mcpu=gfx1250 %s | filecheck %s

; CHECK-LABEL: signed_index:
; CHECK: global_load_b64 v[0:1], v0, s[0:1] offset:16 scale_offset
define i64 @signed_index(ptr addrspace(1) inreg %base, i32 %index) {
  %at = getelementptr i64, ptr addrspace(1) %base, i32 %index
  %next = getelementptr i64, ptr addrspace(1) %at, i32 2
  %value = load i64, ptr addrspace(1) %next
  ret i64 %value
}

; CHECK-LABEL: unsigned_index:
; CHECK: global_load_u8 v0, v[{{[0-9:]+}}], off
define i8 @unsigned_index(ptr addrspace(1) inreg %base, i32 %index) {
  %wide = zext i32 %index to i64
  %at = getelementptr i8, ptr addrspace(1) %base, i64 %wide
  %value = load i8, ptr addrspace(1) %at
  ret i8 %value
}

; CHECK-LABEL: other_size:
; CHECK-NOT: scale_offset
; CHECK: s_set_pc_i64
define i32 @other_size(ptr addrspace(1) inreg %base, i32 %index) {
  %at = getelementptr i64, ptr addrspace(1) %base, i32 %index
  %value = load i32, ptr addrspace(1) %at
  ret i32 %value
}

; CHECK-LABEL: flat:
; CHECK: flat_store_b32 v0, v1, s[0:1] scale_offset
define void @flat(ptr inreg %base, i32 %index, i32 %value) {
  %at = getelementptr i32, ptr %base, i32 %index
  store i32 %value, ptr %at
  ret void
}

; CHECK-LABEL: scratch:
; CHECK: scratch_store_b32 v0, v{{[0-9]+}}, off scale_offset
define amdgpu_kernel void @scratch() {
  %array = alloca [1024 x i32], addrspace(5)
  %index = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(5) %array, i32 %index
  store volatile i32 1, ptr addrspace(5) %at
  ret void
}
