; RUN: insert-waits
; A wait that is already there shrinks to what is in flight, or goes.
    ds_write_b32 v0, v1
    s_waitcnt vmcnt(0) lgkmcnt(0)
    s_barrier
    s_waitcnt vmcnt(0) lgkmcnt(0)
    s_barrier
    s_endpgm
; CHECK:      ds_write_b32
; CHECK-NEXT: s_waitcnt lgkmcnt(0) ;
; CHECK-NEXT: s_barrier
; CHECK-NEXT: s_barrier
