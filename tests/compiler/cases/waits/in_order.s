; RUN: insert-waits
; Vector loads return in order, so the first use need not wait for the later loads.
    buffer_load_dword v1, v0, s[0:3], 0 offen
    buffer_load_dword v2, v0, s[0:3], 0 offen offset:4
    buffer_load_dword v3, v0, s[0:3], 0 offen offset:8
    v_add_f32 v4, v1, v1
    v_add_f32 v5, v1, v4
    v_add_f32 v6, v3, v2
    s_endpgm
; CHECK:      offset:8
; CHECK-NEXT: s_waitcnt vmcnt(2) ;
; CHECK-NEXT: v_add_f32{{.*}} v4
; CHECK-NEXT: v_add_f32{{.*}} v5
; CHECK-NEXT: s_waitcnt vmcnt(0) ;
; CHECK-NEXT: v_add_f32{{.*}} v6
; CHECK-NEXT: s_endpgm
