; Macros, repeats, conditionals and data. llvm-mc must give the same bytes.
.macro add dst:req, a, b=1
    v_add_i32 \dst, vcc, \b, \a
.endm
.macro words first, rest:vararg
    .long \first
    .ifnb \rest
        words \rest
    .endif
.endm
.macro spin kind
again\@:
    s_cbranch_\kind\()z again\@
    .ifc \kind, exec
        .exitm
    .endif
    s_nop 1
.endm

    add v0, v1
    add v0 v1 2 + 3
    add b=(4), dst=v2, a=v3
    spin exec
    spin vcc
    words 1, 2, 3
.purgem add

n = 0
.rept 3
    .irp step, 1, 20
        v_mov_b32 v[n], n + \step
    .endr
1:  s_cbranch_scc0 1b
    n = n + 1
.endr
.irpc digit, 47
    s_mov_b32 s\digit, \digit\digit
.endr

.if n == 2
    .if 1
        never read
    .else
        nor this
    .endif
.elseif n == 3
    s_nop 3
.else
    nor this
.endif
.ifndef missing
    s_nop max(1, n, 2)
.endif
.ifgt -1
.else
    s_nop or(1, 4)
.endif
    s_endpgm

.section .rodata, "a", @progbits
first:
    .byte -1, 'a'
    .short 0x1234
    .ascii "a\tb\001\x41\\\"", "c"
    .asciz "end"
    .p2align 3, 0x55
    .double 0.1
    .float -2.5
    .uleb128 300
    .sleb128 -65, 64
    .fill 2, 2, 7
    .space 3, 9
.pushsection .data
    .quad first + 2
    .long last - first
.popsection
    .zero 2
last:
