; if (lane < 40) { v1 = 1;
;     if (lane >= 8) v1 = 2; }
; else v1 = 3;
; v1 += 10;
v_cmp_gt_u32 vcc, 40, v0
s_and_saveexec_b64 s[0:1], vcc
v_mov_b32 v1, 1
v_cmp_le_u32 vcc, 8, v0
s_and_saveexec_b64 s[2:3], vcc
v_mov_b32 v1, 2
s_andn2_b64 exec, s[0:1], s[2:3]
v_mov_b32 v1, 3
s_mov_b64 exec, s[0:1]
v_add_i32 v1, vcc, 10, v1
s_endpgm
