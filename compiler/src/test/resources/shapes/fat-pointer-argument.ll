; RUN: llc -mcpu=gfx900 %s | filecheck %s

; CHECK: .size: 32
; CHECK-NEXT: .value_kind: by_value
define amdgpu_kernel void @takes_fat_pointer(ptr addrspace(7) %pointer) {
  ret void
}
