; The add reads v2 before its load is done.
    v_lshlrev_b32 v1, 2, v0
    buffer_load_dword v2, v1, s[0:3], 0 offen
    v_add_i32 v2, vcc, 1, v2 ; <-
    buffer_store_dword v2, v1, s[0:3], 0 offen
    s_endpgm
