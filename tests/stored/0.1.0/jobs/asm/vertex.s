; A vertex shader: fetches a point, exports it as the position, and exports its number as parameter 0.
    buffer_load_format_xyzw v[4:7], v0, s[0:3], 0 idxen   ; v0 is the vertex's number, and v3 the instance's
    v_cvt_f32_u32 v0, v0
    v_cvt_f32_u32 v3, v3
    s_waitcnt vmcnt(0)
    exp pos0 v4, v5, v6, v7 done
    exp param0 v0, v3, off, off
    s_endpgm
