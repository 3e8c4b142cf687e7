; A module may align i128 to 16 bytes.
; ONLY gfx942

%record = type { i64, i128 }
target datalayout = "e-p:64:64-p1:64:64-p3:32:32-p5:32:32-i64:64-i128:128-n32:64-S32-A5-G1"

; CASE member: 0 1 2 3 4 5 -> 4
define amdgpu_kernel void @member(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %at = getelementptr %record, ptr addrspace(1) %in, i32 0, i32 1
  %value = load i32, ptr addrspace(1) %at
  store i32 %value, ptr addrspace(1) %out
  ret void
}
