	.text
	.section	.AMDGPU.config,"",@progbits
	.long	47176
	.long	11272257
	.long	47180
	.long	144
	.long	47200
	.long	0
	.long	4
	.long	0
	.long	8
	.long	0
	.text
	.protected	range                   ; -- Begin function range
	.globl	range
	.p2align	8
	.type	range,@function
	.amdgpu_hsa_kernel range
range:                                  ; @range
	.amd_kernel_code_t
		amd_code_version_major = 1
		amd_code_version_minor = 2
		amd_machine_kind = 1
		amd_machine_version_major = 6
		amd_machine_version_minor = 0
		amd_machine_version_stepping = 0
		kernel_code_entry_byte_offset = 256
		kernel_code_prefetch_byte_size = 0
		granulated_workitem_vgpr_count = 1
		granulated_wavefront_sgpr_count = 1
		priority = 0
		float_mode = 192
		priv = 0
		enable_dx10_clamp = 1
		debug_mode = 0
		enable_ieee_mode = 1
		enable_wgp_mode = 0
		enable_mem_ordered = 0
		enable_fwd_progress = 0
		enable_sgpr_private_segment_wave_byte_offset = 0
		user_sgpr_count = 8
		enable_trap_handler = 0
		enable_sgpr_workgroup_id_x = 1
		enable_sgpr_workgroup_id_y = 0
		enable_sgpr_workgroup_id_z = 0
		enable_sgpr_workgroup_info = 0
		enable_vgpr_workitem_id = 0
		enable_exception_msb = 0
		granulated_lds_size = 0
		enable_exception = 0
		enable_sgpr_private_segment_buffer = 1
		enable_sgpr_dispatch_ptr = 1
		enable_sgpr_queue_ptr = 0
		enable_sgpr_kernarg_segment_ptr = 1
		enable_sgpr_dispatch_id = 0
		enable_sgpr_flat_scratch_init = 0
		enable_sgpr_private_segment_size = 0
		enable_sgpr_grid_workgroup_count_x = 0
		enable_sgpr_grid_workgroup_count_y = 0
		enable_sgpr_grid_workgroup_count_z = 0
		enable_wavefront_size32 = 0
		enable_ordered_append_gds = 0
		private_element_size = 1
		is_ptr64 = 1
		is_dynamic_callstack = 0
		is_debug_enabled = 0
		is_xnack_enabled = 0
		workitem_private_segment_byte_size = 0
		workgroup_group_segment_byte_size = 0
		gds_segment_byte_size = 0
		kernarg_segment_byte_size = 32
		workgroup_fbarrier_count = 0
		wavefront_sgpr_count = 15
		workitem_vgpr_count = 7
		reserved_vgpr_first = 0
		reserved_vgpr_count = 0
		reserved_sgpr_first = 0
		reserved_sgpr_count = 0
		debug_wavefront_private_segment_offset_sgpr = 0
		debug_private_segment_buffer_sgpr = 0
		kernarg_segment_alignment = 4
		group_segment_alignment = 4
		private_segment_alignment = 4
		wavefront_size = 6
		call_convention = -1
		runtime_loader_kernel_symbol = 0
	.end_amd_kernel_code_t
; %bb.0:
	s_load_dword s3, s[4:5], 0x1
	s_load_dword s2, s[4:5], 0x3
	s_load_dwordx2 s[0:1], s[6:7], 0x0
	s_load_dwordx4 s[4:7], s[6:7], 0x2
	v_mov_b32_e32 v1, s8
	s_waitcnt lgkmcnt(0)
	s_and_b32 s12, s3, 0xffff
	v_cvt_f32_u32_e32 v4, s12
	v_mul_hi_u32 v2, s12, v1
	s_mul_i32 s3, s12, s8
	s_mov_b32 s9, 0
	v_rcp_iflag_f32_e32 v4, v4
	v_add_i32_e32 v1, vcc, s3, v0
	s_lshl_b32 s3, s12, 2
	v_mul_f32_e32 v4, 0x4f7ffffe, v4
	v_cvt_u32_f32_e32 v4, v4
	s_add_i32 s3, s5, s3
	s_lshl_b64 s[10:11], s[8:9], 2
	v_lshlrev_b32_e32 v5, 2, v0
	s_add_u32 s10, table@abs32@lo, s10
	v_addc_u32_e32 v2, vcc, 0, v2, vcc
	v_add_i32_e32 v5, vcc, s5, v5
	s_addc_u32 s11, table@abs32@hi, s11
	s_sub_i32 s5, 0, s12
	v_mul_lo_u32 v6, s5, v4
	v_add_i32_e32 v3, vcc, s7, v1
	s_mov_b32 m0, -1
	ds_write_b32 v5, v3
	v_mul_hi_u32 v3, v4, v6
	v_not_b32_e32 v0, v0
	v_lshlrev_b32_e32 v0, 2, v0
	v_add_i32_e32 v0, vcc, s3, v0
	v_add_i32_e32 v3, vcc, v4, v3
	v_mul_hi_u32 v3, s2, v3
	s_waitcnt lgkmcnt(0)
	s_barrier
	ds_read_b32 v0, v0
	v_readfirstlane_b32 s3, v3
	s_mul_i32 s5, s3, s12
	s_sub_i32 s5, s2, s5
	s_add_i32 s7, s3, 1
	s_sub_i32 s8, s5, s12
	s_cmp_ge_u32 s5, s12
	s_cselect_b32 s3, s7, s3
	s_cselect_b32 s5, s8, s5
	s_add_i32 s7, s3, 1
	s_cmp_ge_u32 s5, s12
	s_cselect_b32 s5, s7, s3
	v_mov_b32_e32 v3, s12
	v_mul_hi_u32 v4, s5, v3
	s_mul_i32 s7, s5, s12
	s_mov_b32 s3, s9
	v_mov_b32_e32 v3, s7
	v_cmp_ne_u64_e32 vcc, s[2:3], v[3:4]
	s_load_dword s2, s[10:11], 0x0
	s_or_b32 s3, vcc_lo, vcc_hi
	s_cmp_lg_u32 s3, 0
	s_addc_u32 s3, s5, 0
	s_mulk_i32 s3, 0x3e8
	s_mul_i32 s5, s6, 0x2710
	s_add_i32 s3, s3, s5
	s_sext_i32_i8 s4, s4
	s_waitcnt lgkmcnt(0)
	s_add_i32 s2, s3, s2
	s_add_i32 s2, s2, s4
	v_add_i32_e32 v3, vcc, s2, v0
	v_lshl_b64 v[0:1], v[1:2], 2
	s_mov_b32 s3, 0xf000
	s_mov_b32 s2, s9
	buffer_store_dword v3, v[0:1], s[0:3], 0 addr64
	s_endpgm
.Lfunc_end0:
	.size	range, .Lfunc_end0-range
                                        ; -- End function
	.section	.AMDGPU.csdata,"",@progbits
; Kernel info:
; codeLenInByte = 344
; NumSgprs: 15
; NumVgprs: 7
; ScratchSize: 0
; MemoryBound: 0
; FloatMode: 192
; IeeeMode: 1
; LDSByteSize: 0 bytes/workgroup (compile time only)
; SGPRBlocks: 1
; VGPRBlocks: 1
; NumSGPRsForWavesPerEU: 15
; NumVGPRsForWavesPerEU: 7
; Occupancy: 10
; WaveLimiterHint : 0
; COMPUTE_PGM_RSRC2:SCRATCH_EN: 0
; COMPUTE_PGM_RSRC2:USER_SGPR: 8
; COMPUTE_PGM_RSRC2:TRAP_HANDLER: 0
; COMPUTE_PGM_RSRC2:TGID_X_EN: 1
; COMPUTE_PGM_RSRC2:TGID_Y_EN: 0
; COMPUTE_PGM_RSRC2:TGID_Z_EN: 0
; COMPUTE_PGM_RSRC2:TIDIG_COMP_CNT: 0
	.hidden	table                           ; @table
	.type	table,@object
	.section	.rodata,"a",@progbits
	.globl	table
	.p2align	2, 0x0
table:
	.long	100                             ; 0x64
	.long	200                             ; 0xc8
	.size	table, 8

	.hidden	__oclc_ABI_version              ; @__oclc_ABI_version
	.type	__oclc_ABI_version,@object
	.weak	__oclc_ABI_version
	.p2align	2, 0x0
__oclc_ABI_version:
	.long	500                             ; 0x1f4
	.size	__oclc_ABI_version, 4

	.ident	"Debian clang version 19.1.7 (3~deb12u1)"
	.section	".note.GNU-stack","",@progbits
	.addrsig
	.amd_amdgpu_isa "amdgcn-mesa-mesa3d--gfx600"
