; The module's own bits are kept, and the figures of the pixel stage come last.
; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx900 %s -o - | filecheck %s
; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx900 -filetype=obj %s -o %t.o
; CHECK: .amd_amdgpu_pal_metadata 0x2c0a,0x2f0000,0x2c0b,0x40000000,0xa1b3,0x1,0xa1b4,0x1,0x10000026,0x1,0x1000002d,0x{{[0-9a-f]+}},0x10000049,0x0{{$}}

define amdgpu_ps float @pixel(float %weight) {
  ret float %weight
}

!amdgpu.pal.metadata = !{!0}
!0 = !{i32 11275, i32 1073741824}
