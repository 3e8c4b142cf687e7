; Scales that are both the constant 0 mean no scaling: 128 products of 1.0 sum to 128.
; ONLY gfx950

; CASE unscaled x64: 0x38383838 -> 0x43000000
define amdgpu_kernel void @unscaled(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %ones = load i32, ptr addrspace(1) %in
  %one = insertelement <8 x i32> poison, i32 %ones, i32 0
  %all = shufflevector <8 x i32> %one, <8 x i32> poison, <8 x i32> zeroinitializer
  %sums = call <4 x float> @llvm.amdgcn.mfma.scale.f32.16x16x128.f8f6f4.v8i32.v8i32(
      <8 x i32> %all, <8 x i32> %all, <4 x float> zeroinitializer, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0)
  %first = extractelement <4 x float> %sums, i32 0
  store float %first, ptr addrspace(1) %out
  ret void
}
