; Each paragraph is a seed of its own. Short ones make the most of the fuzzer's time.

a: .byte 1+2*3, 'a', b-a
.uleb128 b-a
b: .sleb128 -65
.fill n, 2, 0x102
.p2align 3, 0xee, 7
.org 40, 7
n = max(2, alignto(1, 2))

.ascii "a\x41\101"
.float 1.5, inf
.octa 0x12
1: .quad 1b, 2f, x@gotpcrel32@lo+4
2: s_branch 1b

.macro m a:req, b=5, c:vararg
.ifb \c
.exitm
.endif
.byte \a, \b\(), \@, \+
.endm
m 1 2 3
m b=7, a=6
.purgem m

.altmacro
.irpc y, 34
.irp x, <1>, %2
.rept 2
.short x&y
.endr
.endr
.endr

.if 0
.elseif 2
.ifc a, a
.warning "w"
.else
.print "p"
.endif
.endif
.ifndef q
.equiv q, 1
.endif

.section .s,"aMSG",@progbits,1,g,comdat,unique,2
.asciz "x"
.pushsection .bss, 1
.zero 8
.popsection
.previous
.ident "i"

.subsection 2
k: s_cbranch_scc0 l
.balignl 16
.text 1
l: .reloc ., R_AMDGPU_ABS32, k+8
.long w
.weakref w, v

.section .debug_line,"",@nobits
.section .note,"a",@note
.section .eh_frame,"a"
.section .init_array.1,"aw",@init_array
f: .quad f

.globl f
.type f,@function
.hidden f
f: s_getpc_b64 s[0:1]
s_add_u32 s0, s0, c@rel32@lo+4
.size f, .-f
.comm c, 4, 2
.lcomm d, 4
.amdgpu_lds e, 4, 4
.addrsig_sym f

.file "a.c"
.file 0 "d" "a.c" md5 0x12 source "s"
.file 1 "b.c"
.cfi_sections .debug_frame, .eh_frame
.cfi_startproc
.loc 1 2 3 prologue_end is_stmt 0 discriminator 1
s_nop 0
.cfi_def_cfa 1, 4
.cfi_offset 2, -8
.cfi_escape 1, 2
.cfi_endproc

.amdhsa_code_object_version 5
.target_attributes "+wavefrontsize64,-xnack"
k: v_mov_b32 v[1+1], s7
.rodata
.amdhsa_kernel k
.amdhsa_next_free_vgpr .amdgcn.next_free_vgpr
.amdhsa_next_free_sgpr n
.amdhsa_user_sgpr_count 2
.end_amdhsa_kernel
n = 8

.amdgpu_hsa_kernel k
k: .amd_kernel_code_t
wavefront_size = 6
compute_pgm_rsrc1_vgprs = 1
.end_amd_kernel_code_t

.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels: []
x: {a: !str '1', "b\x41": -0x1, c: 1.5}
.end_amdgpu_metadata

.amd_amdgpu_pal_metadata 0x2c0a,0x1
.amdgpu_pal_metadata
amdpal.pipelines:
  - .registers: {0x2c0a (A): 1}
.end_amdgpu_pal_metadata
