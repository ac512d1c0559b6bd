; Each lane reads v[4 + its own index], of an
; array in v4 to v7. But a relative move takes
; its index from M0, which is a scalar.
v_lshrrev_b32 v3, 4, v0     ; the index
v_and_b32 v1, 7, v0
v_add_i32 v4, vcc, 10, v1
v_add_i32 v5, vcc, 20, v1
v_add_i32 v6, vcc, 30, v1
v_add_i32 v7, vcc, 40, v1
s_mov_b64 s[4:5], exec
next_index:
v_readfirstlane_b32 s6, v3
s_mov_b32 m0, s6
v_cmp_eq_u32 vcc, s6, v3    ; who has it?
s_and_saveexec_b64 s[8:9], vcc
v_movrels_b32 v2, v4        ; v[4 + M0]
s_xor_b64 exec, exec, s[8:9]
s_cbranch_execnz next_index
s_mov_b64 exec, s[4:5]
s_endpgm
