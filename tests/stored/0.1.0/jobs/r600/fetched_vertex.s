    CALL_FS
    ALU
        MULADD R1.x, R1.x, C0.x, C0.z
     || MULADD R1.y, R1.y, C0.y, C0.w
    EXPORT_DONE POSITION[60], R1.xy01
    EXPORT_DONE PARAMETER[0], R2.x001 end_of_program
