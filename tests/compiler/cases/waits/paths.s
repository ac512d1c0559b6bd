; RUN: insert-waits
; Where paths meet, the one with fewer loads behind v1 decides.
    buffer_load_dword v1, v0, s[0:3], 0 offen
    buffer_load_dword v2, v0, s[0:3], 0 offen
    s_cbranch_execz join
    buffer_load_dword v3, v0, s[0:3], 0 offen
join:
    v_mov_b32 v4, v1
    s_endpgm
; CHECK:      join:
; CHECK-NEXT: s_waitcnt vmcnt(1) ;
