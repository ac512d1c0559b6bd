#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform sampler2D map;
layout(binding = 1) buffer Log { float seen[]; };
layout(push_constant) uniform Push { int trips; };
// RUN: --prefix SI
// With no derivative and no implicit level, helper lanes are never woken.
void main() { colour = textureLod(map, uv, 0); }
// SI-NOT: s_wqm_b64
// SI:     image_sample_lz
