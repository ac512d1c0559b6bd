ALU
    MUL_IEEE R4.x, R1.x, R2.y
 || MUL_IEEE R4.y, R2.x, R1.y
 || MUL_IEEE R4.z, R3.x, R1.z
 || ADD R4.w, R1.w, R2.w
 || RECIP_IEEE R5.x, R3.z
    ADD R5.y, PV.x, PV.y
 || MUL_IEEE R5.z, PV.z, PS
NOP end_of_program
