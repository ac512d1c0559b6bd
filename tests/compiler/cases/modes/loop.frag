#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform sampler2D map;
layout(binding = 1) buffer Log { float seen[]; };
layout(push_constant) uniform Push { int trips; };
// RUN: --without rotate-loops --without group-trips --without schedule --prefix SI
// RUN: --without rotate-loops --without group-trips --target cypress --prefix R600
// A store inside a loop that samples leaves whole-quad mode and comes back.
void main() {
    vec2 place = uv;
    for (int i = 0; i < trips; i++) {
        seen[i] = place.x;
        place = texture(map, place).xy;
    }
    if (place.x < 0.5)
        discard;
    colour = vec4(dFdx(place.y));
}
// SI:     s_mov_b64 [[LIVE:s\[[0-9:]+\]]], exec
// SI:     s_wqm_b64 exec, exec
// SI:     v_interp_p1_f32
// SI:     s_and_saveexec_b64 [[QUADS:s\[[0-9:]+\]]], [[LIVE]]
// SI:     buffer_store_dword
// SI:     s_mov_b64 exec, [[QUADS]]
// SI:     image_sample
// SI-NOT: _b64 exec
// SI:     s_andn2_b64 [[LIVE]], [[LIVE]]
// SI-NOT: _b64 exec
// SI:     ds_swizzle_b32
// SI:     s_mov_b64 exec, [[LIVE]]
// SI:     exp mrt0 {{.*}} done vm

// R600-DAG: STORE_RAW {{.*}} valid_pixel
// R600-DAG: SAMPLE
// R600-DAG: KILL
// R600-DAG: GET_GRADIENTS_H
