; A kernel that reads a constant table and calls through the GOT, among most kinds of section and symbol.
	.text
	.globl lookup, helper, counter
	.p2align 8
	.type lookup,@function
lookup:
	s_getpc_b64 s[4:5]
	s_add_u32 s4, s4, table@rel32@lo+4
	s_addc_u32 s5, s5, table@rel32@hi+12
	s_getpc_b64 s[6:7]
	s_add_u32 s6, s6, helper@gotpcrel32@lo+4
	s_addc_u32 s7, s7, helper@gotpcrel32@hi+12
1:	s_cbranch_scc0 2f
	s_branch 1b
2:	s_endpgm
	.size lookup, .-lookup

	.type helper,@function
helper:
	s_setpc_b64 s[30:31]
	.long 0xffffffff
	.size helper, .-helper

	.section .text.shared,"axG",@progbits,shared,comdat
	.weak shared
shared:
	s_endpgm

	.rodata
	.p2align 6
	.amdhsa_kernel lookup
		.amdhsa_next_free_vgpr vgprs
		.amdhsa_next_free_sgpr .amdgcn.next_free_sgpr
	.end_amdhsa_kernel
	.set vgprs, max(3, 9)
	.type table,@object
table:
	.long 10, 20, 30, 40
	.size table, 16

	.data
	.p2align 3
counter:
	.quad table+4, external, counter
	.comm block, 64, 3

	.amdgpu_metadata
---
amdhsa.version: [1, 2]
amdhsa.kernels:
  - { .name: lookup, .symbol: lookup.kd, .kernarg_segment_size: 0, .kernarg_segment_align: 8,
      .group_segment_fixed_size: 0, .private_segment_fixed_size: 0, .wavefront_size: 64,
      .sgpr_count: 32, .vgpr_count: 9, .max_flat_workgroup_size: 64, .custom: kept }
...
	.end_amdgpu_metadata
