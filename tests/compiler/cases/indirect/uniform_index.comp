#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint data[]; };
layout(push_constant) uniform Params { uint n; };
#extension GL_EXT_control_flow_attributes : require
// RUN: --prefix SI
// A uniform index is one write to M0. This one cannot be negative, so the 2 goes into the register number.
void main() {
    uint i = gl_LocalInvocationID.x;
    uint table[16];
    [[unroll]] for (uint k = 0; k < 16; k++)
        table[k] = uint(i * k);
    data[i] = table[(n & 7) + 2];
}
// SI:      s_and_b32 [[INDEX:s[0-9]+]], s{{[0-9]+}}, 7
// SI-NEXT: s_mov_b32 m0, [[INDEX]]
// SI-NEXT: v_movrels_b32 {{.*}} table[m0 + 2]
// SI-NOT:  s_cbranch
