; RUN: insert-wait-states
; A scalar load needs four wait states after a vector write of its offset, by the shortest path.
    v_readfirstlane_b32 s4, v0
    s_cbranch_scc1 near
    s_mov_b32 s5, 0
    s_mov_b32 s6, 0
near:
    s_buffer_load_dword s7, s[0:3], s4
    s_buffer_load_dword s8, s[0:3], s4
    s_endpgm
; CHECK:      near:
; CHECK-NEXT: s_nop 2
; CHECK-NEXT: s_buffer_load_dword s7
; CHECK-NEXT: s_buffer_load_dword s8
