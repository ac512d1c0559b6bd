#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 3) in;

layout(constant_id = 0) const double scale = 1.0;
layout(constant_id = 1) const int64_t big = 1;
layout(constant_id = 2) const int8_t small = int8_t(1);
const int64_t bigger = big * 3L;

struct Mixed { uint8_t tag; f16vec3 colour; dvec3 place; i8vec4 steps; int16_t last; };
layout(binding = 0) buffer Bytes { uint8_t bytes[]; };
layout(binding = 1) buffer Halves { float16_t halves[]; };
layout(binding = 2) buffer Records { Mixed records[]; };
layout(binding = 3) buffer Doubles { double doubles[]; };
layout(binding = 4) buffer Longs { int64_t longs[]; };
layout(binding = 5) uniform Given { uint8_t first; int16_t second; layout(row_major) dmat2x3 turn; };
shared uint8_t passed[3];
shared double kept[3];

void main() {
    uint i = gl_LocalInvocationIndex;
    passed[i] = bytes[i] + first;
    kept[i] = doubles[i] * scale;
    barrier();
    bytes[i] = passed[2 - i];
    halves[i] *= 2.0hf;

    double table[3] = double[](kept[0], kept[1], kept[2]);
    table[i] += turn[1][i];
    doubles[i] = table[i] + table[(i + 1) % 3];

    switch (int(i)) {
    case 0: longs[i] = bigger; break;
    case 1: longs[i] = small; break;
    default: longs[i] = second;
    }
    if (i == 0) {
        Mixed copy = records[0];
        copy.steps = -copy.steps.wzyx;
        copy.place.z += copy.colour.y;
        records[1] = copy;
    }
}
