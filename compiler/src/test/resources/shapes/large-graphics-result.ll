; A result in v0 to v49 leaves spill code other temporaries than v38 and v39.
; RUN: llc -mcpu=gfx900 %s | filecheck %s

; CHECK: s_swappc_b64
declare amdgpu_gfx [25 x double] @large()

define void @caller(ptr addrspace(1) %p) {
  %kept = load volatile <64 x i32>, ptr addrspace(1) %p
  %result = call amdgpu_gfx [25 x double] @large()
  store volatile [25 x double] %result, ptr addrspace(1) %p
  store volatile <64 x i32> %kept, ptr addrspace(1) %p
  ret void
}
