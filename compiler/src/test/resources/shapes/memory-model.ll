; Each family's cache controls for a release store and an acquire load at agent scope.
; The emulator has no caches, so only these lines guard them.
; RUN: llc -mcpu=gfx803 %s | filecheck %s --check-prefixes=CHECK,GCN
; RUN: llc -mcpu=gfx942 %s | filecheck %s --check-prefixes=CHECK,CDNA3
; RUN: llc -mcpu=gfx1030 %s | filecheck %s --check-prefixes=CHECK,RDNA,RDNA2
; RUN: llc -mcpu=gfx1100 %s | filecheck %s --check-prefixes=CHECK,RDNA,RDNA3
; RUN: llc -mcpu=gfx1200 %s | filecheck %s --check-prefixes=CHECK,RDNA4

; CHECK-LABEL: publish:
; CHECK: {{flat|global}}_store
; GCN-NEXT: s_waitcnt vmcnt(0)
; GCN-NEXT: flat_store_dword v[{{[0-9:]+}}], v{{[0-9]+$}}
; CDNA3-NEXT: buffer_wbl2 sc1
; CDNA3-NEXT: s_waitcnt vmcnt(0)
; CDNA3-NEXT: global_store_dword {{.*}} off sc1{{$}}
; RDNA-NEXT: s_waitcnt_vscnt null, 0x0
; RDNA-NEXT: global_store_{{.*}} off{{$}}
; RDNA4-NEXT: s_wait_storecnt 0x0
; RDNA4-NEXT: global_store_b32 {{.*}} scope:SCOPE_DEV
define void @publish(ptr addrspace(1) %data, ptr addrspace(1) %flag, i32 %value) {
  store i32 %value, ptr addrspace(1) %data
  store atomic i32 %value, ptr addrspace(1) %flag syncscope("agent") release, align 4
  ret void
}

; CHECK-LABEL: consume:
; GCN: flat_load_dword {{.*}} glc{{$}}
; CDNA3: global_load_dword {{.*}} off sc1{{$}}
; RDNA2: global_load_dword {{.*}} off glc dlc{{$}}
; RDNA3: global_load_b32 {{.*}} off glc{{$}}
; RDNA4: global_load_b32 {{.*}} scope:SCOPE_DEV
; CHECK-NEXT: s_wait{{cnt vmcnt\(0\)|_loadcnt 0x0}}
; GCN-NEXT: buffer_wbinvl1_vol
; CDNA3-NEXT: buffer_inv sc1
; RDNA: buffer_gl1_inv
; RDNA-NEXT: buffer_gl0_inv
; RDNA4: global_inv scope:SCOPE_DEV
define i32 @consume(ptr addrspace(1) %flag) {
  %value = load atomic i32, ptr addrspace(1) %flag syncscope("agent") acquire, align 4
  ret i32 %value
}
