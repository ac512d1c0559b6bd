; What counts is how many registers a wave
; claims, whether it uses them or not.
.set lanewise.vgprs, 100
v_mov_b32 v99, v0
s_endpgm
