; Two waves pass their doubled ids round through LDS, and add 1 to them n times.
        .amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
        .text
        .globl rotate
        .p2align 8
        .type rotate,@function
rotate:
        s_load_b64 s[4:5], s[0:1], 0
        s_load_b32 s6, s[0:1], 8
        v_lshlrev_b32 v1, 2, v0
        s_call_b64 s[8:9], twice
        ds_store_b32 v1, v2
        s_waitcnt lgkmcnt(0)
        s_barrier
        v_xor_b32 v3, 128, v1
        ds_load_b32 v2, v3
        s_waitcnt lgkmcnt(0)
.Lloop:
        v_add_f32 v2, 1.0, v2
        s_sub_u32 s6, s6, 1
        s_cmp_lg_u32 s6, 0
        s_cbranch_scc1 .Lloop
store:
        v_lshl_add_u32 v1, s15, 8, v1
        global_load_b32 v3, v1, s[4:5]
        s_waitcnt vmcnt(0)
        v_add_f32 v2, v2, v3
        global_store_b32 v1, v2, s[4:5]
        s_endpgm
        .size rotate, . - rotate

        .type twice,@function
twice:
        v_cvt_f32_u32 v2, v0
        v_add_f32 v2, v2, v2
        s_setpc_b64 s[8:9]
        .size twice, . - twice

        .rodata
        .p2align 6
        .amdhsa_kernel rotate
            .amdhsa_kernarg_size 12
            .amdhsa_group_segment_fixed_size 256
            .amdhsa_user_sgpr_count 15
            .amdhsa_user_sgpr_kernarg_segment_ptr 1
            .amdhsa_wavefront_size32 1
            .amdhsa_next_free_vgpr 4
            .amdhsa_next_free_sgpr 16
        .end_amdhsa_kernel

        .amdgpu_metadata
---
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: rotate
    .symbol: rotate.kd
    .args:
      - { .name: out, .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global }
      - { .name: n, .offset: 8, .size: 4, .value_kind: by_value }
    .kernarg_segment_size: 12
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 256
    .private_segment_fixed_size: 0
    .max_flat_workgroup_size: 64
    .wavefront_size: 32
    .sgpr_count: 16
    .vgpr_count: 4
...
        .end_amdgpu_metadata
