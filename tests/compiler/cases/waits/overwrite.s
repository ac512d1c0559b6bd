; RUN: insert-waits
; A register in flight may not be overwritten, even though nothing reads it. A store's data may be read at once, but
; not overwritten.
    buffer_load_dword v1, v0, s[0:3], 0 offen
    v_mov_b32 v1, 7
    buffer_store_dword v1, v0, s[0:3], 0 offen
    v_mov_b32 v2, v1
    v_mov_b32 v0, 0
    v_mov_b32 v1, 8
    s_endpgm
; CHECK:      buffer_load_dword
; CHECK-NEXT: s_waitcnt vmcnt(0) ;
; CHECK-NEXT: v_mov_b32{{.*}} v1, 7
; CHECK-NEXT: buffer_store_dword
; CHECK-NEXT: v_mov_b32{{.*}} v2
; CHECK-NEXT: v_mov_b32{{.*}} v0
; CHECK-NEXT: s_waitcnt expcnt(0) ;
; CHECK-NEXT: v_mov_b32{{.*}} v1, 8
