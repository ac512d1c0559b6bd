#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(location = 0) in dvec3 far;
layout(location = 2) in i64vec2 counts;
layout(location = 0) flat out dvec3 passed;
layout(location = 2) flat out int64_t total;
layout(location = 3) out float16_t shade;
layout(location = 4) flat out int16_t small;

void main() {
    gl_Position = vec4(far.xy - 1e12lf, 0, 1);
    passed = far;
    total = counts.x + counts.y;
    shade = 0.5hf;
    small = int16_t(-2);
}
