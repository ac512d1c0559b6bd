; Each line is a group. Start one with ||
; to put it in the group above.
ALU
    MUL_IEEE R4.x, R1.x, R2.x
    MUL_IEEE R4.y, R3.x, R0.x
    MUL_IEEE R4.z, R1.z, R2.z
    MUL_IEEE R4.w, R1.w, R2.w
    ADD R5.x, R4.x, R4.z
    ADD R5.z, R4.w, R1.y
    ADD R5.w, R5.x, R5.z
    ADD R6.x, R5.w, R4.y
NOP end_of_program
