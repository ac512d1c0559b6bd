; RUN: insert-waits
; LDS reads are ordered among themselves. Scalar loads are not, so only zero covers one.
    s_load_dword s4, s[0:1], 0
    s_load_dword s5, s[0:1], 1
    ds_read_b32 v1, v0
    ds_read_b32 v2, v0 offset:4
    v_mov_b32 v3, v1
    v_mov_b32 v4, s4
    v_add_f32 v5, s5, v2
    s_endpgm
; CHECK:      offset:4
; CHECK-NEXT: s_waitcnt lgkmcnt(1) ;
; CHECK-NEXT: v_mov_b32{{.*}} v3
; CHECK-NEXT: s_waitcnt lgkmcnt(0) ;
; CHECK-NEXT: v_mov_b32{{.*}} v4
; CHECK-NEXT: v_add_f32
