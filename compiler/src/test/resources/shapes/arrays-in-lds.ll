; An array moves to LDS only where that costs no wave.
; RUN: llc -mcpu=gfx1250 %s | filecheck %s --check-prefixes=CHECK,LARGE
; RUN: llc -mcpu=gfx1200 %s | filecheck %s --check-prefixes=CHECK,SMALL

; CHECK-LABEL: free:
; LARGE: ds_store_b32
; LARGE: .amdhsa_group_segment_fixed_size 40960
; LARGE-NEXT: .amdhsa_private_segment_fixed_size 0
; SMALL: .amdhsa_group_segment_fixed_size 0
define amdgpu_kernel void @free(ptr addrspace(1) %out, i32 %i, i32 %j) "amdgpu-flat-work-group-size"="1,256" {
  %array = alloca [40 x i32], addrspace(5)
  %to = getelementptr i32, ptr addrspace(5) %array, i32 %i
  store i32 %j, ptr addrspace(5) %to
  %from = getelementptr i32, ptr addrspace(5) %array, i32 %j
  %value = load i32, ptr addrspace(5) %from
  store i32 %value, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: costly:
; CHECK: .amdhsa_group_segment_fixed_size 0
define amdgpu_kernel void @costly(ptr addrspace(1) %out, i32 %i, i32 %j) "amdgpu-flat-work-group-size"="1,256" {
  %array = alloca [41 x i32], addrspace(5)
  %to = getelementptr i32, ptr addrspace(5) %array, i32 %i
  store i32 %j, ptr addrspace(5) %to
  %from = getelementptr i32, ptr addrspace(5) %array, i32 %j
  %value = load i32, ptr addrspace(5) %from
  store i32 %value, ptr addrspace(1) %out
  ret void
}

; The launch may ask for all of it.
; CHECK-LABEL: dynamic:
; CHECK: .amdhsa_group_segment_fixed_size 0
define amdgpu_kernel void @dynamic(ptr addrspace(3) %out, i32 %i, i32 %j) "amdgpu-flat-work-group-size"="1,256" {
  %array = alloca [40 x i32], addrspace(5)
  %to = getelementptr i32, ptr addrspace(5) %array, i32 %i
  store i32 %j, ptr addrspace(5) %to
  %from = getelementptr i32, ptr addrspace(5) %array, i32 %j
  %value = load i32, ptr addrspace(5) %from
  store i32 %value, ptr addrspace(3) %out
  ret void
}
