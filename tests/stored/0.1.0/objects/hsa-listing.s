.amdgcn_target "amdgcn-amd-amdhsa--gfx600"
.globl range
.weak __oclc_ABI_version

range:
    s_load_dword s2, s[6:7], 0x7
    s_load_dwordx2 s[0:1], s[6:7], 0x0
    s_load_dword s3, s[6:7], 0x2
    s_load_dword s4, s[4:5], 0x3
    s_waitcnt lgkmcnt(0)
    s_and_b32 s2, s2, 0xffff
    s_mul_i32 s8, s8, s2
    v_add_i32 v0, vcc, s8, v0
    s_mul_i32 s2, s4, 10
    s_add_i32 s2, s2, s3
    v_ashrrev_i32 v1, 31, v0
    v_add_i32 v2, vcc, s2, v0
    v_lshl_b64 v[0:1], v[0:1], 2
    s_mov_b32 s3, 0x100f000
    s_mov_b32 s2, 0
    buffer_store_dword v2, v[0:1], s[0:3], 0 addr64
    s_endpgm

.section .rodata,"a"
.balign 64
    .amdhsa_kernel range
        .amdhsa_kernarg_size 272
        .amdhsa_user_sgpr_count 8
        .amdhsa_user_sgpr_private_segment_buffer 1
        .amdhsa_user_sgpr_dispatch_ptr 1
        .amdhsa_user_sgpr_kernarg_segment_ptr 1
        .amdhsa_next_free_vgpr 4
        .amdhsa_next_free_sgpr 14
    .end_amdhsa_kernel
__oclc_ABI_version:
    .long 0x000001f4

.amdgpu_metadata
{
  "amdhsa.kernels": [
    {
      ".args": [
        {
          ".address_space": "global",
          ".offset": 0,
          ".size": 8,
          ".type_name": "int*",
          ".value_kind": "global_buffer"
        },
        {
          ".offset": 8,
          ".size": 4,
          ".type_name": "int",
          ".value_kind": "by_value"
        },
        {
          ".offset": 16,
          ".size": 4,
          ".value_kind": "hidden_block_count_x"
        },
        {
          ".offset": 20,
          ".size": 4,
          ".value_kind": "hidden_block_count_y"
        },
        {
          ".offset": 24,
          ".size": 4,
          ".value_kind": "hidden_block_count_z"
        },
        {
          ".offset": 28,
          ".size": 2,
          ".value_kind": "hidden_group_size_x"
        },
        {
          ".offset": 30,
          ".size": 2,
          ".value_kind": "hidden_group_size_y"
        },
        {
          ".offset": 32,
          ".size": 2,
          ".value_kind": "hidden_group_size_z"
        },
        {
          ".offset": 34,
          ".size": 2,
          ".value_kind": "hidden_remainder_x"
        },
        {
          ".offset": 36,
          ".size": 2,
          ".value_kind": "hidden_remainder_y"
        },
        {
          ".offset": 38,
          ".size": 2,
          ".value_kind": "hidden_remainder_z"
        },
        {
          ".offset": 56,
          ".size": 8,
          ".value_kind": "hidden_global_offset_x"
        },
        {
          ".offset": 64,
          ".size": 8,
          ".value_kind": "hidden_global_offset_y"
        },
        {
          ".offset": 72,
          ".size": 8,
          ".value_kind": "hidden_global_offset_z"
        },
        {
          ".offset": 80,
          ".size": 2,
          ".value_kind": "hidden_grid_dims"
        },
        {
          ".offset": 208,
          ".size": 4,
          ".value_kind": "hidden_private_base"
        },
        {
          ".offset": 212,
          ".size": 4,
          ".value_kind": "hidden_shared_base"
        }
      ],
      ".group_segment_fixed_size": 0,
      ".kernarg_segment_align": 8,
      ".kernarg_segment_size": 272,
      ".language": "OpenCL C",
      ".language_version": [
        1,
        2
      ],
      ".max_flat_workgroup_size": 256,
      ".name": "range",
      ".private_segment_fixed_size": 0,
      ".sgpr_count": 11,
      ".sgpr_spill_count": 0,
      ".symbol": "range.kd",
      ".uniform_work_group_size": 1,
      ".uses_dynamic_stack": false,
      ".vgpr_count": 3,
      ".vgpr_spill_count": 0,
      ".wavefront_size": 64
    }
  ],
  "amdhsa.target": "amdgcn-amd-amdhsa--gfx600",
  "amdhsa.version": [
    1,
    2
  ]
}
.end_amdgpu_metadata
