; v2 = v[4 + v3], in each lane.
s_mov_b64 s[4:5], exec
next:
v_readfirstlane_b32 s6, v3  ; its index
s_mov_b32 m0, s6
v_cmp_eq_u32 vcc, s6, v3
s_and_saveexec_b64 s[8:9], vcc
v_movrels_b32 v2, v4
s_xor_b64 exec, exec, s[8:9]
s_cbranch_execnz next
s_mov_b64 exec, s[4:5]
s_endpgm
