; Each work-item stores the square of its id. Hand-written for gfx1100.
; Delete the s_waitcnt, and both lint and run --check say what is missing.
;
;   wavesmith run squares.s --global-size 8 --arg out=i32:8

        .amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
        .text
        .globl squares
        .p2align 8
        .type squares,@function
squares:
        s_load_b64 s[0:1], s[0:1], 0
        v_mul_u32_u24 v1, v0, v0
        v_lshlrev_b32 v0, 2, v0
        s_waitcnt lgkmcnt(0)
        global_store_b32 v0, v1, s[0:1]
        s_endpgm
        .size squares, . - squares

        .rodata
        .p2align 6
        .amdhsa_kernel squares
            .amdhsa_kernarg_size 8
            .amdhsa_user_sgpr_count 15
            .amdhsa_user_sgpr_kernarg_segment_ptr 1
            .amdhsa_wavefront_size32 1
            .amdhsa_next_free_vgpr 2
            .amdhsa_next_free_sgpr 16
        .end_amdhsa_kernel

        .amdgpu_metadata
---
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: squares
    .symbol: squares.kd
    .args:
      - { .name: out, .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global }
    .kernarg_segment_size: 8
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 0
    .max_flat_workgroup_size: 1024
    .wavefront_size: 32
    .sgpr_count: 16
    .vgpr_count: 2
...
        .end_amdgpu_metadata
