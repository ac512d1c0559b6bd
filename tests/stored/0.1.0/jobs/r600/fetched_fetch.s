; SEMFETCH names a semantic in the place of its destination. R0.x is the vertex's number.
    VTX
        SEMFETCH R7.xy, R0.x resource:160 format:rg32f index:vertex endian_swap:2
        SEMFETCH R3.x, R0.x resource:160 offset:8 format:r32f index:vertex endian_swap:2
    RETURN
