    ALU
        MUL R2.x, R1.x, CB0[0].x
     || MUL R2.y, R1.x, CB0[0].y
     || MOV R2.z, R0.x
    EXPORT_DONE PIXEL[0], R2.xyz1 end_of_program
