; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1100 %s | filecheck %s --check-prefix=PAL
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 %s | filecheck %s --check-prefix=HSA

@first = internal addrspace(3) global [4 x i32] poison
@second = internal addrspace(3) global i32 poison

; PAL allocates what a graphics function states. Under HSA only a kernel of this module could, so the function traps.
; PAL: ds_store_b32 v{{[0-9]+}}, v{{[0-9]+}}{{$}}
; PAL: ds_store_b32 v{{[0-9]+}}, v{{[0-9]+}} offset:16
; PAL: .lds_size: {{20|0x14}}
; HSA: s_trap 2
define amdgpu_gfx void @stores(i32 %value) {
  store volatile i32 %value, ptr addrspace(3) @first
  store volatile i32 %value, ptr addrspace(3) @second
  ret void
}
