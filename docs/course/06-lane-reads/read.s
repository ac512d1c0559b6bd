v_mul_u32_u24 v1, 10, v0    ; 10 * lane
v_cmp_le_u32 vcc, 16, v0
s_and_saveexec_b64 s[0:1], vcc
v_readfirstlane_b32 s2, v1
v_readlane_b32 s3, v1, 5
s_mov_b64 exec, s[0:1]
s_endpgm
