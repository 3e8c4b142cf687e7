; However small amdgpu-num-vgpr is, it bounds VGPRs and AGPRs alike.
; RUN: llc -mcpu=gfx908 %s | filecheck %s
; RUN: llc -mcpu=gfx950 %s | filecheck %s --check-prefix=SHARED

; CHECK: .agpr_count: {{[5-8]$}}
; CHECK: .vgpr_count: {{[5-8]$}}
; SHARED: .agpr_count: {{[5-8]$}}
define amdgpu_kernel void @nine_values(<9 x i32> %values, ptr addrspace(1) %out) "amdgpu-num-vgpr"="8" {
  %four = call <4 x i32> asm sideeffect "", "=a"()
  call void asm sideeffect "", "a,a,a,a,a"(i32 5, i32 6, i32 7, i32 8, i32 9)
  store <4 x i32> %four, ptr addrspace(1) %out
  ret void
}
