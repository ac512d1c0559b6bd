; Odd lanes store 3 * a + 2 * b + 10 and even lanes 3 * a + 2 * b, where (a, b) is the lane's pair of `pairs`.
; `lanewise disasm samples/r600/swizzles.s --target cypress` shows the slots and bank swizzles that were left out.
    ALU
        LSHL_INT R2.x, R0.x, 3
     || AND_INT R2.y, R0.x, 1
    TEX
        VFETCH R3.x, R2.x resource:0
        VFETCH R4.x, R2.x resource:0 offset:4
    ALU_PUSH_BEFORE
        ; Both read the bank of channel x, so they must do it in different cycles.
        MUL_IEEE _.x, R3.x, CB0[0].x
     || MUL_IEEE _.y, R4.x, 2.0
        ADD R3.x, PV.x, PV.y
        PRED_SETNE_INT _.x, R2.y, 0 update_exec update_pred
    JUMP store pop:1
    ALU_POP_AFTER
        ADD R3.x, R3.x, 10.0
store:
    MEM_RAT_CACHELESS STORE_RAW RAT0[R0], R3.x end_of_program
