; A kernel that needs more registers than its largest workgroup could have says so in its metadata.
; RUN: llc -mcpu=gfx942 %s | filecheck %s
; RUN: llc -mcpu=gfx942 -mattr=+tgsplit %s | filecheck %s --check-prefix=SPLIT

; CHECK: .amdhsa_kernel calls_anything
; CHECK: .amdhsa_next_free_vgpr 192
; CHECK: .amdhsa_accum_offset 128
; CHECK: .amdhsa_kernel calls_without_agprs
; CHECK: .amdhsa_next_free_vgpr 128

; CHECK: .max_flat_workgroup_size: 512
; CHECK-NEXT: .name: calls_anything
; CHECK: .max_flat_workgroup_size: 1024
; CHECK-NEXT: .name: calls_without_agprs
; CHECK: .max_flat_workgroup_size: 256
; CHECK-NEXT: .max_num_workgroups_x: 4
; CHECK-NEXT: .name: names_every_register
; CHECK: .vec_type_hint: uint4

; SPLIT: .amdhsa_tg_split 1
; SPLIT-LABEL: names_every_register:
; SPLIT: buffer_inv sc1

declare void @anything()
declare void @without_agprs() "amdgpu-agpr-alloc"="0"

define amdgpu_kernel void @calls_anything() {
  call void @anything()
  ret void
}

define amdgpu_kernel void @calls_without_agprs() {
  call void @without_agprs()
  ret void
}

define amdgpu_kernel void @names_every_register() "amdgpu-max-num-workgroups"="4,4294967295,4294967295" !vec_type_hint !{<4 x i32> poison, i32 0} {
  call void asm sideeffect "", "~{v255},~{a255}"()
  fence syncscope("workgroup") acquire
  ret void
}
