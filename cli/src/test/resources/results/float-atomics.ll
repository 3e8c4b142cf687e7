; Processors without an instruction for these get a compare-and-swap loop.

@shared = addrspace(3) global float poison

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

!0 = !{}
