; Options stand in for what the module leaves out.
; RUN: llc -mcpu=gfx900 -amdhsa-code-object-version=5 -denormal-fp-math-f32=preserve-sign -enable-no-nans-fp-math %s -o - | filecheck %s
; RUN: llc -mcpu=gfx900 -filetype=null %s -o - | filecheck %s --allow-empty --check-prefix=NOTHING
; NOTHING-NOT: silent

; CHECK: .amdhsa_code_object_version 5
; CHECK-LABEL: silent:
; CHECK: ; FloatMode: 192
; CHECK: ; Occupancy: 8
define amdgpu_kernel void @silent() {
  ret void
}

; CHECK-LABEL: explicit:
; CHECK: ; FloatMode: 240
; CHECK: ; Occupancy: 4
define amdgpu_kernel void @explicit() "denormal-fp-math-f32"="ieee" {
  call void asm sideeffect "", "~{v63}"()
  ret void
}
