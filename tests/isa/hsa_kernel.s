; For amdhsa: the same, with the table reached through the global offset table.
    .amdgcn_target "amdgcn-amd-amdhsa--gfx600"
    .text
    .globl copy
    .p2align 8
    .type copy,@function
copy:
    s_getpc_b64 s[2:3]
    s_add_u32 s2, s2, table@gotpcrel32@lo+4
    s_addc_u32 s3, s3, table@gotpcrel32@hi+12
    s_load_dwordx2 s[2:3], s[2:3], 0
    s_load_dwordx2 s[4:5], s[0:1], 0
    s_load_dword s8, s[0:1], 2
    s_mov_b32 s6, -1
    s_mov_b32 s7, 0xf000
    s_waitcnt lgkmcnt(0)
    s_load_dword s9, s[2:3], 1
    s_waitcnt lgkmcnt(0)
    v_mov_b32 v0, s9
    v_mov_b32 v1, s8
    buffer_store_dwordx2 v[0:1], off, s[4:7], 0
    s_endpgm

    .rodata
    .p2align 6
    .amdhsa_kernel copy
        .amdhsa_user_sgpr_kernarg_segment_ptr 1
        .amdhsa_kernarg_size 12
        .amdhsa_next_free_vgpr .amdgcn.next_free_vgpr
        .amdhsa_next_free_sgpr .amdgcn.next_free_sgpr
    .end_amdhsa_kernel
    .globl table
table:
    .long 10, 20

    .amdgpu_metadata
---
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: copy
    .symbol: copy.kd
    .args:
      - {.name: out, .offset: 0, .size: 8, .type_name: 'uint*', .value_kind: global_buffer, .address_space: global}
      - {.name: extra, .offset: 8, .size: 4, .type_name: uint, .value_kind: by_value}
    .kernarg_segment_size: 12
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 0
    .wavefront_size: 64
    .sgpr_count: 12
    .vgpr_count: 2
    .max_flat_workgroup_size: 256
...
    .end_amdgpu_metadata
