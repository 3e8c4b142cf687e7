; Mesa's header has no field for where AGPRs start. That must not leave the kernel with four VGPRs.
; RUN: llc -mtriple=amdgcn-amd-mesa3d -mcpu=gfx942 -filetype=obj %s -o %t.o
; RUN: lint %t.o
; On RDNA the same header also gives the wave size.
; RUN: llc -mtriple=amdgcn-amd-mesa3d -mcpu=gfx1100 -filetype=obj %s -o %t.rdna.o
; RUN: lint %t.rdna.o

define amdgpu_kernel void @six_registers() {
  call void asm sideeffect "v_mov_b32 v5, 0", "~{v5}"()
  ret void
}
