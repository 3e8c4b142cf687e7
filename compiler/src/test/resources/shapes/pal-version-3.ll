; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1100 %s | filecheck %s

; CHECK: .ps_extra_lds_size: {{2048|0x800}}
; CHECK: .spi_ps_input_addr:
; CHECK: .persp_center_ena: true
; CHECK-NEXT: .persp_centroid_ena: true
; CHECK: .spi_ps_input_ena:
; CHECK: .persp_center_ena: true
; CHECK-NEXT: .persp_centroid_ena: false
; CHECK: .cs:
; CHECK: .ieee_mode: true
; CHECK: .ps:
; CHECK: .entry_point_symbol: pixel
; CHECK: .ieee_mode: false
; CHECK-NEXT: .lds_size: {{1536|0x600}}
; CHECK: .registers: {}
; CHECK: helper:

@shared = addrspace(3) global [300 x i32] poison

define amdgpu_ps float @pixel(<2 x float> %sample, <2 x float> %center) "InitialPSInputAddr"="5" {
  store volatile i32 1, ptr addrspace(3) @shared
  %weight = extractelement <2 x float> %center, i32 0
  ret float %weight
}

define amdgpu_gfx void @helper() {
  ret void
}

!amdgpu.pal.metadata.msgpack = !{!0}
!0 = !{!"\81\AEamdpal.version\92\03\00"}
