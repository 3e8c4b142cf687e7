; Folds and short sequences for floats, at their edges.

; A NaN and a negative number give the lower bound.
; CASE clamp x4: 0x7fc00000 0xc0000000 0x3e800000 0x7f800000 -> 0 0 0x3f000000 0x3f800000
define amdgpu_kernel void @clamp(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr float, ptr addrspace(1) %in, i32 %id
  %x = load float, ptr addrspace(1) %from
  %twice = fadd float %x, %x
  %above = call float @llvm.maxnum.f32(float %twice, float 0.0)
  %within = call float @llvm.minnum.f32(float %above, float 1.0)
  %to = getelementptr float, ptr addrspace(1) %out, i32 %id
  store float %within, ptr addrspace(1) %to
  ret void
}

; CASE median x4: 0x7fa00000 0xff800000 0x40400000 0x41000000 -> 0x40000000 0x40000000 0x40400000 0x40800000
define amdgpu_kernel void @median(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr float, ptr addrspace(1) %in, i32 %id
  %x = load float, ptr addrspace(1) %from
  %above = call float @llvm.maximumnum.f32(float %x, float 2.0)
  %within = call float @llvm.minimumnum.f32(float %above, float 4.0)
  %to = getelementptr float, ptr addrspace(1) %out, i32 %id
  store float %within, ptr addrspace(1) %to
  ret void
}

; Each dword is a divisor over a dividend: 1/3, a tie between denormals, an overflow, 1/0, 1/inf and -0/1.
; CASE half_quotients x6: 0x42003c00 0x40000003 0x38007bff 0x3c00 0x7c003c00 0x3c008000 -> 0x3555 2 0x7c00 0x7c00 0 0x8000
define amdgpu_kernel void @half_quotients(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %pair = load <2 x half>, ptr addrspace(1) %from
  %a = extractelement <2 x half> %pair, i32 0
  %b = extractelement <2 x half> %pair, i32 1
  %quotient = fdiv half %a, %b
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store half %quotient, ptr addrspace(1) %to
  ret void
}

; (1, 2) swapped, times (1, 2) with its high half in both: (4, 2).
; CASE swizzled_halves x1: 0x40003c00 -> 0x40004400
define amdgpu_kernel void @swizzled_halves(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %pair = load volatile <2 x half>, ptr addrspace(1) %in
  %swapped = shufflevector <2 x half> %pair, <2 x half> poison, <2 x i32> <i32 1, i32 0>
  %high = shufflevector <2 x half> %pair, <2 x half> poison, <2 x i32> <i32 1, i32 1>
  %product = fmul <2 x half> %swapped, %high
  store <2 x half> %product, ptr addrspace(1) %out
  ret void
}

; CASE opposite_factors: 0x40400000 -> 0x3fc00000 0xbfc00000
define amdgpu_kernel void @opposite_factors(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %x = load volatile float, ptr addrspace(1) %in
  %half = fmul float %x, 0.5
  %minus = fmul float %x, -0.5
  store float %half, ptr addrspace(1) %out
  %second = getelementptr float, ptr addrspace(1) %out, i32 1
  store float %minus, ptr addrspace(1) %second
  ret void
}

; Doubled, then kept if above zero: a NaN, -0 and -1 all give 0.
; CASE rectified x4: 0x7fa00000 0x80000000 0xbf800000 0x40000000 -> 0 0 0 0x40800000
define amdgpu_kernel void @rectified(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr float, ptr addrspace(1) %in, i32 %id
  %x = load float, ptr addrspace(1) %from
  %twice = fadd float %x, %x
  %positive = fcmp ogt float %twice, 0.0
  %result = select i1 %positive, float %twice, float 0.0
  %to = getelementptr float, ptr addrspace(1) %out, i32 %id
  store float %result, ptr addrspace(1) %to
  ret void
}
