; llvm-mc refuses each line. So must we, with a message that holds the line's comment.
v_ad_f32 v0, v1, v2                                 ; did you mean 'v_add_f32'
v_trunc_f64 v[0:1], v[0:1]                          ; gfx6 has no instruction
v_add_f32 v0, v1                                    ; expected the second source
v_add_f32 v0, v1, v2, v3                            ; has all its operands before 'v3'
v_add_f32 s0, v1, v2                                ; the destination must be a VGPR
v_add_f32 v0, s1, s2                                ; constant bus
v_add_f32 v0, vccz, s1                              ; constant bus
v_add_f32 v0, v1, 1234                              ; no room for a literal
v_add_f32 v0, 1234, v1 clamp                        ; no room for a literal
v_add_f32_e32 v0, v1, s2                            ; a VGPR in the short form
v_add_f32_e32 v0, -v1, v2                           ; only the 64-bit form
v_add_f32 v0, v1, v2 mul:3                          ; mul:2, mul:4 and div:2
v_add_f32 v0, v1, v256                              ; there is no v256
v_add_f32 v0, v1, v[2:3]                            ; takes 1 register, but v[2:3] is 2
v_add_f32 v0, 1e50, v1                              ; too large
v_and_b32 v0, -v1, v2                               ; only to float
v_add_i32 v0, vcc, v1, v2 clamp                     ; clamp
v_add_i32_e32 v0, s[0:1], v1, v2                    ; vcc in the short form
v_mad_f32_e32 v0, v1, v2, v3                        ; no _e32 form
v_madak_f32 v0, s1, v1, 1.0                         ; constant bus
v_madak_f32 v0, 1.5, v1, 2.5                        ; only one literal
v_cndmask_b32 v0, s1, v2, vcc                       ; constant bus
v_cndmask_b32 v0, 1234, v2, vcc                     ; constant bus
v_cndmask_b32 v0, v1, v2, 0                         ; vcc or a pair of SGPRs
v_div_fmas_f32 v0, s1, v2, v3                       ; constant bus
v_movreld_b32 v0, s1                                ; constant bus
v_movrels_b32 v0, s1                                ; must be a VGPR
v_writelane_b32 v1, s2, s1                          ; constant bus
v_readlane_b32 s0, v1, 100                          ; cannot be a literal
v_subrev_f32 v0, lds_direct, v1                     ; lds_direct
v_add_f32 v0, v1, lds_direct                        ; second source
v_cmp_lt_f32 s[1:2], v1, v2                         ; multiple of 2
v_add_f64 v[0:1], s[1:2], v[0:1]                    ; multiple of 2
s_mov_b32 s0, v0                                    ; a scalar register or a constant
s_mov_b32 s104, 0                                   ; there is no s104
s_mov_b32 s0, 0x100000000                           ; a literal must be from
s_mov_b32 s0, vcc                                   ; takes 1 register
s_mov_b64 s[0:1], 1.5                               ; 64-bit integer
s_add_u32 s0, 1234, 5678                            ; only one literal
s_cmpk_eq_u32 s0, -1                                ; from 0 to 65535
s_movk_i32 s0, 65536                                ; 16-bit
s_waitcnt vmcnt(16)                                 ; from 0 to 15
s_waitcnt lkgmcnt(0)                                ; did you mean 'lgkmcnt'
s_getreg_b32 s0, hwreg(HW_REG_MOD)                  ; did you mean 'HW_REG_MODE'
s_load_dword m0, s[0:1], 0                          ; cannot write m0 or exec
s_load_dword s0, s[0:1], 256                        ; in dwords
s_load_dwordx4 s[2:5], s[0:1], 0                    ; multiple of 4
s_buffer_load_dword s0, s[0:1], 0                   ; takes 4 registers
buffer_load_dword v0, v1, s[0:3], 0                 ; needs offen, idxen or addr64
buffer_load_dword v0, off, s[0:3], 0 offen          ; must be a VGPR
buffer_load_dword v0, v1, s[0:3], 1234 offen        ; cannot be a literal
buffer_load_dword v0, v1, s[0:3], 0 offen offset:x1 ; 'x1' is not a register, label or symbol
buffer_load_dword v0, v1, s[0:3], 0 ofen            ; it takes idxen, offen
buffer_load_dword v0, v1, s[0:3], 0 offen glc glc   ; given twice
buffer_load_dword v0, v[1:2], s[0:3], 0 offen addr64 ; addr64 cannot be combined
buffer_store_dword v1, off, s[0:3], 0 tfe           ; only to loads
ds_read2_b32 v[0:1], v2 offset0:256                 ; from 0 to 255
ds_read_b32 v0, v2 offset1:4                        ; no modifier 'offset1'
ds_gws_init v1                                      ; gds is required
image_load v[0:1], v0, s[0:7] dmask:7               ; takes 3 registers
image_gather4 v[0:3], v0, s[0:7], s[8:11] dmask:3   ; one component
exp mrt8 v0, v0, v0, v0                             ; unknown export target
v_interp_p1_f32 v0, v1, attr0.q                     ; an attribute such as
