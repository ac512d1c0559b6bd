; Spellings that the printer never uses. Both we and llvm-mc must give the same words for them.
    .text
    .globl main
    .p2align 8
    .type main,@function
    .set width, 4
height = width * 3
main:
# a comment
    s_nop 0 // another
    s_nop /* and a
    third */ 1
    V_MOV_B32 v0, v1
    v_mov_b32_e32 v0 v1
    v_mov_b32_e64 v[width], v[height + 1]
    s_mov_b64 s[width:width + 1], [s2, s3]
    s_mov_b64 ttmp[4:5], [vcc_lo, vcc_hi]
    s_mov_b32 s0, src_scc

; Expressions
    s_mov_b32 s0, 1 + 2 * 3 | 4 << 1
    s_mov_b32 s0, 2 + 6 & 3
    s_mov_b32 s0, (1 == 1) + (2 < 1) + (3 >= 3) + (1 <> 2)
    s_mov_b32 s0, 1 && 2 || 0
    s_mov_b32 s0, 5 ! 3
    s_mov_b32 s0, -7 / 2 * 100 + -7 % 2
    s_mov_b32 s0, ~0x0F ^ !0
    s_mov_b32 s0, -8 >> 40
    s_mov_b32 s0, 010 + 0b11 + 'a' + '\n'
    s_mov_b32 s0, -width
    .set width, width + 1
    s_mov_b32 s0, width
    .long later
    .set later, 3

; Constants
    s_mov_b32 s0, 0xffffffff
    s_mov_b32 s0, 0x3f800000
    s_mov_b32 s0, 1.5
    s_mov_b32 s0, 0.0
    s_mov_b32 s0, -0.0
    s_mov_b64 s[0:1], 0xffffffff
    s_mov_b64 s[0:1], -100
    s_mov_b64 s[0:1], 0xffffffffffffffff
    s_mov_b64 s[0:1], -4.0
    s_add_u32 s0, 1234, 1234
    s_movk_i32 s0, 0xffff
    s_movk_i32 s0, -32768
    v_mov_b32 v0, 1e-3
    v_mov_b32 v0, 0x1.8p1
    v_mov_b32 v0, .5
    v_mul_f32 v0, 0.15915494, v1
    v_rcp_f64 v[0:1], 1.5
    v_rcp_f64 v[0:1], 0x3ff00000
    v_rcp_f64 v[0:1], 0x3ff0000000000000
    v_cvt_f32_f16 v0, 1.5
    v_madak_f32 v0, 1.5, v1, 1.5
    v_madmk_f32 v0, v1, 1, v2

; Forms and modifiers
    v_add_f32 v0, v1, s2
    v_add_f32 v0, -v1, |v2|
    v_add_f32 v0, neg(abs(v1)), -abs(v2)
    v_add_f32 v0, -|1.5|, v1
    v_add_f32 v0, neg(1.0), v1
    v_add_f32 v0, neg(1), v1
    v_add_f32_e64 v0, neg(1.0), |-3|
    v_add_f32 v0, v1, v2 clamp div:2
    v_add_f32_e64 v0, v1, v2 mul:1
    v_add_i32 v0, s[2:3], v1, v2
    v_addc_u32 v0, vcc, v1, v2, s[4:5]
    v_cmp_lt_f32 v1, v2
    v_cmp_lt_f32 s[0:1], v1, v2
    v_cndmask_b32 v0, v1, v2
    v_cndmask_b32 v0, -v1, v2, vcc
    v_writelane_b32 v1, s2, m0
    v_readfirstlane_b32 s0, lds_direct

; Immediates with a notation of their own
    s_waitcnt 0
    s_waitcnt vmcnt_sat(100) & lgkmcnt(1), expcnt(width - 3)
    s_getreg_b32 s0, hwreg(1, 4, 2)
    s_getreg_b32 s0, 0x1801
    s_sendmsg sendmsg(2, 2, 1)
    s_sendmsg sendmsg(MSG_GS, GS_OP_CUT)
    ds_swizzle_b32 v0, v1 offset:swizzle(QUAD_PERM, 3, 0, 1, 2)
    ds_swizzle_b32 v0, v1 offset:swizzle(BITMASK_PERM, "01pi0")
    ds_swizzle_b32 v0, v1 offset:swizzle(BROADCAST, 8, 3)
    ds_swizzle_b32 v0, v1 offset:swizzle(SWAP, 4)
    ds_swizzle_b32 v0, v1 offset:swizzle(REVERSE, 16)

; Memory
    s_load_dword s0, s[0:1]
    buffer_load_dword v1, v[0:1], s[0:3], 0 addr64 offset:4 * width slc glc
    buffer_load_dword v1, off, s[0:3], 0 noglc
    buffer_load_dword off, s[0:3], 0 lds
    tbuffer_load_format_x v1, off, s[0:3], dfmt:4, nfmt:7, 0
    tbuffer_load_format_x v1, off, s[0:3], 0 format:0x74
    tbuffer_load_format_x v1, off, s[0:3], 0 format:[BUF_NUM_FORMAT_FLOAT]
    image_sample v[0:3], v[0:2], s[0:7], s[8:11] dmask:15
    exp mrt0, v1, off, v2, off done compr vm

; Labels
1:  s_cbranch_scc0 1f
    s_branch 1b
1:  s_branch 1b
    s_branch .Lend
    s_branch -1
    s_getpc_b64 s[0:1]
.Lhere:
    s_add_u32 s0, s0, .Ltable - .Lhere
    s_endpgm
    .p2align 5
.Ltable:
    .long 1, -1, .Lend - main, . - main
    .quad 0x123456789abcdef0
    .float 1.5, -2
.Lend:
    .size main, .Lend - main
