; v_readlane reads lane 40, though it is off.
    v_lshlrev_b32 v1, 2, v0
    buffer_load_dword v2, v1, s[0:3], 0 offen
    s_waitcnt vmcnt(0)
    s_mov_b64 exec, 1
    v_readlane_b32 s4, v2, 40
    s_mov_b64 exec, -1
    v_mov_b32 v2, s4
    buffer_store_dword v2, v1, s[0:3], 0 offen
    s_endpgm
