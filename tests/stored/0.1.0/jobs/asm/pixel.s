; A pixel shader: samples a texture at attribute 0, and scales the red by the flat attribute 1.
    s_mov_b32 m0, s12                  ; where each quad's triangle has its parameters
    s_mov_b64 s[14:15], exec           ; the lanes that stand for pixels
    s_wqm_b64 exec, exec               ; the sample needs whole quads' coordinates
    v_interp_p1_f32 v2, v0, attr0.x    ; v0 and v1 are the barycentric coordinates
    v_interp_p2_f32 v2, v1, attr0.x
    v_interp_p1_f32 v3, v0, attr0.y
    v_interp_p2_f32 v3, v1, attr0.y
    s_mov_b64 exec, s[14:15]
    image_sample v[4:7], v[2:3], s[0:7], s[8:11] dmask:0xf
    v_interp_mov_f32 v2, p0, attr1.x
    s_waitcnt vmcnt(0)
    v_mul_f32 v4, v2, v4
    exp mrt0 v4, v5, v6, v7 done vm
    s_endpgm
