; One trip for each distinct index into v4-v7.
    v_lshlrev_b32 v1, 2, v0
    v_and_b32 v3, 3, v0
    v_add_i32 v4, vcc, 100, v0
    v_add_i32 v5, vcc, 200, v0
    v_add_i32 v6, vcc, 300, v0
    v_add_i32 v7, vcc, 400, v0
    s_mov_b64 s[4:5], exec
next_index:
    v_readfirstlane_b32 vcc_lo, v3
    s_mov_b32 m0, vcc_lo
    v_cmp_eq_u32 vcc, m0, v3
    s_and_saveexec_b64 vcc, vcc
    v_movrels_b32 v2, v4
    s_xor_b64 exec, exec, vcc
    s_cbranch_execnz next_index
    s_mov_b64 exec, s[4:5]
    buffer_store_dword v2, v1, s[0:3], 0 offen
    s_endpgm
