; Eighty live SGPRs fit, unless an attribute wishes for fewer.
; RUN: llc -mcpu=gfx900 %s | filecheck %s

; CHECK-LABEL: free:
; CHECK-NOT: v_writelane
; CHECK: s_endpgm
define amdgpu_kernel void @free() {
  %v0 = call <16 x i32> asm sideeffect "; make $0", "=s"()
  %v1 = call <16 x i32> asm sideeffect "; make $0", "=s"()
  %v2 = call <16 x i32> asm sideeffect "; make $0", "=s"()
  %v3 = call <16 x i32> asm sideeffect "; make $0", "=s"()
  %v4 = call <16 x i32> asm sideeffect "; make $0", "=s"()
  call void asm sideeffect "; use $0", "s"(<16 x i32> %v0)
  call void asm sideeffect "; use $0", "s"(<16 x i32> %v1)
  call void asm sideeffect "; use $0", "s"(<16 x i32> %v2)
  call void asm sideeffect "; use $0", "s"(<16 x i32> %v3)
  call void asm sideeffect "; use $0", "s"(<16 x i32> %v4)
  ret void
}

; CHECK: .amdhsa_kernel counted
; CHECK: .amdhsa_next_free_sgpr {{[34][0-9]|5[0-8]}}{{$}}
define amdgpu_kernel void @counted() "amdgpu-num-sgpr"="64" {
  %v0 = call <16 x i32> asm sideeffect "; make $0", "=s"()
  %v1 = call <16 x i32> asm sideeffect "; make $0", "=s"()
  %v2 = call <16 x i32> asm sideeffect "; make $0", "=s"()
  %v3 = call <16 x i32> asm sideeffect "; make $0", "=s"()
  %v4 = call <16 x i32> asm sideeffect "; make $0", "=s"()
  call void asm sideeffect "; use $0", "s"(<16 x i32> %v0)
  call void asm sideeffect "; use $0", "s"(<16 x i32> %v1)
  call void asm sideeffect "; use $0", "s"(<16 x i32> %v2)
  call void asm sideeffect "; use $0", "s"(<16 x i32> %v3)
  call void asm sideeffect "; use $0", "s"(<16 x i32> %v4)
  ret void
}

; CHECK-LABEL: ten_waves:
; CHECK: Occupancy: 10
define amdgpu_kernel void @ten_waves() "amdgpu-waves-per-eu"="10" "amdgpu-flat-work-group-size"="64,64" {
  %v0 = call <16 x i32> asm sideeffect "; make $0", "=s"()
  %v1 = call <16 x i32> asm sideeffect "; make $0", "=s"()
  %v2 = call <16 x i32> asm sideeffect "; make $0", "=s"()
  %v3 = call <16 x i32> asm sideeffect "; make $0", "=s"()
  %v4 = call <16 x i32> asm sideeffect "; make $0", "=s"()
  call void asm sideeffect "; use $0", "s"(<16 x i32> %v0)
  call void asm sideeffect "; use $0", "s"(<16 x i32> %v1)
  call void asm sideeffect "; use $0", "s"(<16 x i32> %v2)
  call void asm sideeffect "; use $0", "s"(<16 x i32> %v3)
  call void asm sideeffect "; use $0", "s"(<16 x i32> %v4)
  ret void
}
