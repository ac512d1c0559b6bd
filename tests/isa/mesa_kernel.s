; For mesa3d: copies the table's second entry and its own argument to the buffer.
    .text
    .globl copy
    .p2align 8
    .type copy,@function
    .amdgpu_hsa_kernel copy
copy:
    .amd_kernel_code_t
        granulated_workitem_vgpr_count = 0
        granulated_wavefront_sgpr_count = 1
        float_mode = 192
        user_sgpr_count = 2
        enable_sgpr_kernarg_segment_ptr = 1
        kernarg_segment_byte_size = 12
    .end_amd_kernel_code_t
    s_mov_b32 s2, pointer@abs32@lo
    s_mov_b32 s3, pointer@abs32@hi
    s_load_dwordx2 s[2:3], s[2:3], 0
    s_load_dwordx2 s[4:5], s[0:1], 0
    s_load_dword s8, s[0:1], 2
    s_mov_b32 s6, -1
    s_mov_b32 s7, 0xf000
    s_waitcnt lgkmcnt(0)
    s_load_dword s9, s[2:3], 0
    s_waitcnt lgkmcnt(0)
    v_mov_b32 v0, s9
    v_mov_b32 v1, s8
    buffer_store_dwordx2 v[0:1], off, s[4:7], 0
    s_endpgm

    .section .rodata,"a",@progbits
    .p2align 3
table:
    .long 10, 20
pointer:
    .quad table + 4
