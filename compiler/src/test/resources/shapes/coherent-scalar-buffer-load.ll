; RUN: llc -mtriple=amdgcn -mcpu=gfx600 %s | filecheck %s --check-prefix=VECTOR
; RUN: llc -mtriple=amdgcn -mcpu=gfx803 %s | filecheck %s --check-prefix=SCALAR

; VECTOR: {{[^_]}}buffer_load_dword v0, off, s[{{.*}}], 0 offset:16 glc
; SCALAR: s_buffer_load_dword {{.*}} 0x10 glc
define amdgpu_ps float @coherent(<4 x i32> inreg %buffer) {
  %value = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %buffer, i32 16, i32 1)
  ret float %value
}
