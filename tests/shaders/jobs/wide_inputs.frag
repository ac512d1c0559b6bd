#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(location = 0) flat in dvec3 passed;
layout(location = 2) flat in int64_t total;
layout(location = 3) in float16_t shade;
layout(location = 4) flat in int16_t small;
layout(location = 0) out vec4 colour;

void main() { colour = vec4(passed.z - passed.x, total >> 32, shade, small); }
