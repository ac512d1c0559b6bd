; RUN: insert-waits
; The add needs its wait only from the second trip on.
again:
    v_add_f32 v2, v1, v2
    buffer_load_dword v1, v0, s[0:3], 0 offen
    s_cbranch_scc1 again
    s_endpgm
; CHECK:      again:
; CHECK-NEXT: s_waitcnt vmcnt(0) ;
; CHECK-NEXT: v_add_f32
; CHECK-NEXT: buffer_load_dword
