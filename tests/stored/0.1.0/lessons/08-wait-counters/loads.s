; A load only starts an access, and the wave
; runs on. It has to wait for each one
; before it reads the register.
v_lshlrev_b32 v1, 2, v0
buffer_load_dword v2, v1, s[0:3], 0 offen
buffer_load_dword v3, v1, s[4:7], 0 offen
s_buffer_load_dword s8, s[4:7], 1
v_mov_b32 v4, 5         ; needs no load
s_waitcnt vmcnt(1)
v_add_i32 v4, vcc, v2, v4
s_waitcnt vmcnt(0)
v_add_i32 v4, vcc, v3, v4
s_waitcnt lgkmcnt(0)
v_add_i32 v4, vcc, s8, v4
buffer_store_dword v4, v1, s[0:3], 0 offen
s_endpgm
