; Each platform has its own place for arguments, and its own way to scratch memory.
; RUN: llc -mtriple=amdgcn -mcpu=gfx900 %s -o - | filecheck %s --check-prefix=PLAIN
; RUN: llc -mtriple=amdgcn-amd-mesa3d -mcpu=gfx900 %s -o - | filecheck %s --check-prefix=MESA
; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx900 %s -o - | filecheck %s --check-prefix=PAL
; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -filetype=obj %s -o %t.o
; RUN: llc -mtriple=amdgcn-amd-mesa3d -mcpu=gfx900 -filetype=obj %s -o %t.o
; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx900 -filetype=obj %s -o %t.o

; PLAIN: .AMDGPU.config
; PLAIN: s_mov_b32 s0, SCRATCH_RSRC_DWORD0
; PLAIN: s_mov_b32 s3, 0xe00000
; PLAIN: s_load_dword s{{[0-9]+}}, s[4:5], 0x24

; MESA: .amd_kernel_code_t
; MESA: enable_sgpr_private_segment_buffer = 1
; MESA: workitem_private_segment_byte_size = 400
; MESA: s_load_dword s{{[0-9]+}}, s[4:5], 0x0

; PAL: s_getpc_b64
; PAL: s_load_dwordx4 s[0:3]
; PAL: .scratch_memory_size: 400
define amdgpu_kernel void @kernel(i32 %index) {
  %array = alloca [100 x i32], addrspace(5)
  %at = getelementptr i32, ptr addrspace(5) %array, i32 %index
  store volatile i32 1, ptr addrspace(5) %at
  ret void
}
