; One program for each rule. It breaks the rule that its heading names, at the line marked <-, and no other.
; What follows the mark must be in the message. `NOP end_of_program` is added to all but the last.

;= slot-taken
    ALU
        BFE_UINT R2.x, R0.x, 1, 1                       ; <- `BCNT_INT R3.x, R0.x` in slot x needs the slot
     || BCNT_INT R3.x, R0.x
;= slot-taken
    ALU
        SIN R2.x, R0.x                                  ; <- `COS R2.y, R0.x` in slot t
     || COS R2.y, R0.x
;= slot-order
    ALU
        MOV R2.y, R0.x                                  ; <- in slot x comes after
     || MOV R2.x, R0.x
;= four-slots
    ALU
        DOT4 R2.x, R0.x, R1.x                           ; <- but has 3
     || DOT4 _.y, R0.y, R1.y
     || DOT4 _.z, R0.z, R1.z
;= double-write
    ALU
        MOV R2.x, 1                                     ; <- write the same channel
     || MOV R2.x, 2
;= one-predicate
    ALU
        PRED_SETE_INT _.x, R0.x, 0 update_pred          ; <- both set a predicate
     || PRED_SETE_INT _.y, R0.y, 0 update_exec
;= bank-swizzle
    ALU
        SIN R2.x, R0.x swizzle:4                        ; <- has only 0 to 3
;= read-port
    ALU
        MOV R2.x, R0.x VEC_012                          ; <- in slot y reads R1.x in cycle 0 (VEC_012), when that channel's bank is reading R0.x
     || MOV R2.y, R1.x VEC_012
;= read-port
    ALU
        ADD R4.x, R0.x, R1.x                            ; <- in slot y
     || ADD R4.y, R2.x, R3.x
;= trans-cycle
    ALU
        MULLO_INT R2.x, 5, R0.x SCL_210
        MULLO_INT R2.x, R0.x, 5 SCL_122
        MUL_LIT R2.x, 5, R0.x, 6 SCL_210                ; <- reads R0.x in cycle 1 (SCL_210)
;= trans-constants
    ALU
        MUL_LIT R2.x, 1.0, 5, CB0[0].x                  ; <- three constants
;= constant-port
    ALU
        ADD R2.x, CB0[0].x, CB0[0].y
     || ADD R2.y, CB0[1].z, CB0[1].w
        ADD R2.x, CB0[0].x, CB0[0].z                    ; <- in slot y reads KC0[1].x
     || MOV R2.y, CB0[1].x
;= constant-port
    ALU
        ADD R2.x, CB0[0].x, CB1[0].x                    ; <- reads KC0[2].x
     || MOV R2.y, CB0[2].x
;= reserved-value
    ALU
        MOV R2.x, SELECTOR[200].x                       ; <- selector 200
;= address-same-group
    ALU
        MOVA_INT _.x, R0.x                              ; <- uses AR while
     || MOV R2.y, R[AR+3].y
;= lds-slot
    ALU
        LDS_WRITE _.y, R0.x, R0.y                       ; <- in slot y is an LDS operation
;= queue-cycle
    ALU
        LDS_READ_RET R0.x
        ADD_INT R2.x, R0.x, OQAP VEC_012                ; <- reads OQAP in cycle 1
;= forward-empty
    ALU
        MOV R2.x, 1
        MOV R2.y, PV.y                                  ; <- reads PV.y
;= forward-first
    ALU
        SIN R2.x, R0.x
    ALU
        MOV R2.y, PS                                    ; <- reads PS in the first group
;= kcache-lock
    ALU KC0:CB0[0:15]
        MOV R2.x, KC0[16].x                             ; <- KC0[16].x, which the clause has not locked
;= address-unset
    ALU
        MOVA_INT _.x, R0.x
    ALU
        MOV R[AR+2].x, 1                                ; <- no earlier group of this clause
;= clause-temporary
    ALU
        MOV R124.x, 1
        MOV R2.x, R124.x
    ALU
        MOV R2.x, R124.x                                ; <- reads R124.x
;= kill-last
    ALU
        KILLE_INT _.x, R0.x, 0                          ; <- not in its clause's last group
        MOV R2.x, 1
;= queue-empty
    ALU
        LDS_READ_RET R0.x
        MOV R2.x, OQAP
        MOV R2.y, OQAP                                  ; <- in slot y reads OQAP
;= queue-left
    ALU
        LDS_READ_RET R0.x                               ; <- still queued
        MOV R2.x, OQA
;= clause-length
    TEX                                                 ; <- 17 fetches
        VFETCH R2.x, R0.x
        VFETCH R2._x, R0.x
        VFETCH R2.__x, R0.x
        VFETCH R2.___x, R0.x
        VFETCH R3.x, R0.x
        VFETCH R3._x, R0.x
        VFETCH R3.__x, R0.x
        VFETCH R3.___x, R0.x
        VFETCH R4.x, R0.x
        VFETCH R4._x, R0.x
        VFETCH R4.__x, R0.x
        VFETCH R4.___x, R0.x
        VFETCH R5.x, R0.x
        VFETCH R5._x, R0.x
        VFETCH R5.__x, R0.x
        VFETCH R5.___x, R0.x
        VFETCH R6.x, R0.x
;= fetch-dependence
    TEX
        VFETCH R2._x, R0.x
        VFETCH R3.x, R2.x
        VFETCH R4.x, R2.y                               ; <- from R2.y
;= fetch-kind
    VTX
        SAMPLE R2.xyzw, R0.xy                           ; <- cannot run in a VTX clause
;= fetch-alignment
    TEX at:3                                            ; <- not a multiple of 16
        VFETCH R2.x, R0.x
    NOP
;= extended-alone
    ALU_EXTENDED KC2:CB2[0:15]                          ; <- not followed by an ALU clause
;= branch-target
    JUMP 2                                              ; <- goes past the last
;= encoding
    .long 0, 0x1fc00000                                 ; <- no control-flow instruction
;= stack-size
    .set lanewise.stack, 1
    PUSH end
    PUSH end
    PUSH end
    PUSH end                                            ; <- needs 2 stack entries
    POP end pop:4
end:
;= program-end
    ALU                                                 ; <- no control-flow instruction ends the program
        MOV R2.x, 1
;= three-slots
; on cayman
    ALU
        RECIP_IEEE R2.x, R0.x                           ; <- a copy in each of x, y and z
     || RECIP_IEEE _.y, R0.x
;= four-slots
; on cayman
    ALU
        MULLO_INT R2.x, R0.x, R0.y                      ; <- but has 1
;= same-sources
; on cayman
    ALU
        SIN R2.x, R0.x                                  ; <- read different sources
     || SIN R2.y, R0.y
     || SIN _.z, R0.x
;= reserved-value
; on cayman
    ALU
        MOV R2.x, R0.x
        MOV R2.y, PS                                    ; <- does not exist on this chip
;= nested-push
; on cayman
    .set lanewise.stack, 3
    LOOP_START_DX10 end
outer:
    LOOP_START_DX10 end
inner:
    ALU_PUSH_BEFORE                                     ; <- inside two loops
        MOV R2.x, R0.x
    POP end pop:1
    LOOP_END inner
    LOOP_END outer
end:
;= stack-size
; on cayman
    .set lanewise.stack, 1
    LOOP_START_DX10 end                                 ; <- needs 2 stack entries
trip:
    LOOP_END trip
end:
;= program-end
; on cayman
    NOP end_of_program                                  ; <- no control-flow instruction ends the program
;= stack-size
; on rv770
    .set lanewise.stack, 1
    PUSH end
    PUSH end
    PUSH end                                            ; <- needs 2 stack entries
    POP end pop:3
end:
;= fetch-kind
; on rv770
    TEX
        VFETCH R2.x, R0.x                               ; <- cannot run in a TEX clause
;= constant-port
; on rv770
    ALU
        MULADD R2.x, C0.x, C1.x, C2.x                   ; <- two constant ports
;= constant-port
; on r600
    ALU
        MULADD R2.x, C0.x, C1.x, C2.x                   ; <- four constant ports
     || ADD R2.y, C0.y, C0.z
;= slot-taken
; on r600
    ALU
        LSHL_INT R2.x, R0.x, 1                          ; <- needs the slot
     || LSHL_INT R2.y, R0.y, 1
;= address-kind
; on r600
    ALU
        MOVA_INT _.x, R0.x
        MOV R2.x, R[AR+1].x                             ; <- which MOVA_INT loaded
;= address-unset
; on rv770
    ALU
        MOVA_INT _.x, R0.x
        MOV R2.x, C[AR+1].x index:ar_z                  ; <- no earlier group
;= relative-write
; on rv770
    ALU
        MOVA_INT _.x, R0.x
        MOV R[AR+1].y, 5
        MOV R2.x, R[AR+1].y                             ; <- right after the one that writes it
