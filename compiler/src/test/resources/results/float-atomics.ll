; Processors without an instruction for these get a compare-and-swap loop.

@shared = addrspace(3) global float poison
@wide = addrspace(3) global i64 poison

; CASE in_lds: 1065353216 -> 1077936128
define amdgpu_kernel void @in_lds(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %first = load float, ptr addrspace(1) %in
  store float %first, ptr addrspace(3) @shared
  %old = atomicrmw fadd ptr addrspace(3) @shared, float 1.0 seq_cst
  %new = load float, ptr addrspace(3) @shared
  %both = fadd float %old, %new
  store float %both, ptr addrspace(1) %out
  ret void
}

; CASE in_global_memory: 1065353216 -> 1077936128
define amdgpu_kernel void @in_global_memory(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %old = atomicrmw fadd ptr addrspace(1) %in, float 1.0 syncscope("agent") seq_cst, !amdgpu.no.fine.grained.memory !0, !amdgpu.ignore.denormal.mode !0
  %new = load atomic float, ptr addrspace(1) %in syncscope("agent") acquire, align 4
  %both = fadd float %old, %new
  store float %both, ptr addrspace(1) %out
  ret void
}

; Each applies its operation in LDS with a constant, and then in global memory with the first value.

; CASE float_sum: 0x3f800000 -> 0x40800000
define amdgpu_kernel void @float_sum(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %first = load float, ptr addrspace(1) %in
  store float %first, ptr addrspace(3) @wide
  %old = atomicrmw fadd ptr addrspace(3) @wide, float 2.0 monotonic
  %middle = load float, ptr addrspace(3) @wide
  store float %middle, ptr addrspace(1) %out
  %unused = atomicrmw fadd ptr addrspace(1) %out, float %old syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.ignore.denormal.mode !0
  ret void
}

; CASE double_sum: 0 0x3ff00000 -> 0 0x40100000
define amdgpu_kernel void @double_sum(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %first = load double, ptr addrspace(1) %in
  store double %first, ptr addrspace(3) @wide
  %old = atomicrmw fadd ptr addrspace(3) @wide, double 2.0 monotonic
  %middle = load double, ptr addrspace(3) @wide
  store double %middle, ptr addrspace(1) %out
  %unused = atomicrmw fadd ptr addrspace(1) %out, double %old syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.ignore.denormal.mode !0
  ret void
}

; CASE half_sums: 0x40003c00 -> 0x46004400
define amdgpu_kernel void @half_sums(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %first = load <2 x half>, ptr addrspace(1) %in
  store <2 x half> %first, ptr addrspace(3) @wide
  %old = atomicrmw fadd ptr addrspace(3) @wide, <2 x half> splat (half 2.0) monotonic
  %middle = load <2 x half>, ptr addrspace(3) @wide
  store <2 x half> %middle, ptr addrspace(1) %out
  %unused = atomicrmw fadd ptr addrspace(1) %out, <2 x half> %old syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.ignore.denormal.mode !0
  ret void
}

; CASE bfloat_sums: 0x40003f80 -> 0x40c04080
define amdgpu_kernel void @bfloat_sums(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %first = load <2 x bfloat>, ptr addrspace(1) %in
  store <2 x bfloat> %first, ptr addrspace(3) @wide
  %old = atomicrmw fadd ptr addrspace(3) @wide, <2 x bfloat> splat (bfloat 2.0) monotonic
  %middle = load <2 x bfloat>, ptr addrspace(3) @wide
  store <2 x bfloat> %middle, ptr addrspace(1) %out
  %unused = atomicrmw fadd ptr addrspace(1) %out, <2 x bfloat> %old syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.ignore.denormal.mode !0
  ret void
}

; CASE least: 0x3f800000 -> 0xc0000000
; CASE least: 0x7fc00000 -> 0xc0000000
define amdgpu_kernel void @least(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %first = load float, ptr addrspace(1) %in
  store float %first, ptr addrspace(3) @wide
  %old = atomicrmw fmin ptr addrspace(3) @wide, float -2.0 monotonic
  %middle = load float, ptr addrspace(3) @wide
  store float %middle, ptr addrspace(1) %out
  %unused = atomicrmw fmin ptr addrspace(1) %out, float %old syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.ignore.denormal.mode !0
  ret void
}

; CASE greatest: 0 0xbff00000 -> 0 0x40000000
; CASE greatest: 0 0x7ff80000 -> 0 0x40000000
define amdgpu_kernel void @greatest(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %first = load double, ptr addrspace(1) %in
  store double %first, ptr addrspace(3) @wide
  %old = atomicrmw fmax ptr addrspace(3) @wide, double 2.0 monotonic
  %middle = load double, ptr addrspace(3) @wide
  store double %middle, ptr addrspace(1) %out
  %unused = atomicrmw fmax ptr addrspace(1) %out, double %old syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.ignore.denormal.mode !0
  ret void
}

; CASE conditional: 9 -> 7
; CASE conditional: 1 -> 0
define amdgpu_kernel void @conditional(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %first = load i32, ptr addrspace(1) %in
  store i32 %first, ptr addrspace(3) @wide
  %old = atomicrmw usub_cond ptr addrspace(3) @wide, i32 2 monotonic
  %middle = load i32, ptr addrspace(3) @wide
  store i32 %middle, ptr addrspace(1) %out
  %unused = atomicrmw usub_cond ptr addrspace(1) %out, i32 %old syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.ignore.denormal.mode !0
  ret void
}

; CASE saturating: 9 -> 0
define amdgpu_kernel void @saturating(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %first = load i32, ptr addrspace(1) %in
  store i32 %first, ptr addrspace(3) @wide
  %old = atomicrmw usub_sat ptr addrspace(3) @wide, i32 2 monotonic
  %middle = load i32, ptr addrspace(3) @wide
  store i32 %middle, ptr addrspace(1) %out
  %unused = atomicrmw usub_sat ptr addrspace(1) %out, i32 %old syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.ignore.denormal.mode !0
  ret void
}

!0 = !{}
