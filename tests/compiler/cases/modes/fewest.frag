#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform sampler2D map;
layout(binding = 1) buffer Log { float seen[]; };
layout(push_constant) uniform Push { int trips; };
// RUN: --prefix SI
// RUN: --without execution-modes --prefix WITHOUT
// Only the last sample's coordinates need helper lanes. So one switch each way serves both samples and both stores.
void main() {
    vec2 first = texture(map, uv).xy;
    seen[0] = texture(map, first).x;
    seen[1] = first.y;
    colour = vec4(1);
}
// SI:     s_wqm_b64 exec, exec
// SI-NOT: _b64 exec
// SI:     image_sample
// SI:     s_mov_b64 exec, s
// SI-NOT: _b64 exec
// SI:     s_endpgm

// WITHOUT-NOT: s_wqm_b64
