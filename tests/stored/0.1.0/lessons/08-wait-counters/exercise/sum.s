; Adds up four rows, into the first.
v_lshlrev_b32 v1, 2, v0
buffer_load_dword v2, v1, s[0:3], 0 offen
s_waitcnt vmcnt(0)
buffer_load_dword v3, v1, s[0:3], 0 offen offset:256
s_waitcnt vmcnt(0)
v_add_i32 v2, vcc, v2, v3
buffer_load_dword v3, v1, s[0:3], 0 offen offset:512
s_waitcnt vmcnt(0)
v_add_i32 v2, vcc, v2, v3
buffer_load_dword v3, v1, s[0:3], 0 offen offset:768
v_add_i32 v2, vcc, v2, v3
buffer_store_dword v2, v1, s[0:3], 0 offen
s_endpgm
