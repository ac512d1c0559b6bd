; if (lane < 40) { v1 = 1;
;     if (lane >= 8) v1 = 2; }
; else v1 = 3;
; v1 += 10;
v_cmp_gt_u32 vcc, 40, v0
s_and_saveexec_b64 s[0:1], vcc
v_mov_b32 v1, 1
v_cmp_le_u32 vcc, 8, v0
; the inner if: switch lanes 0-7 off
v_mov_b32 v1, 2
; the else: switch to lanes 40-63
v_mov_b32 v1, 3
; the end: switch all lanes on
v_add_i32 v1, vcc, 10, v1
s_endpgm
