#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint data[]; };
layout(push_constant) uniform Params { uint n; };
#extension GL_EXT_control_flow_attributes : require
// RUN: --prefix SI
// With n = -1 the index is 1, but M0 may not be -1. So the 2 has to be added.
void main() {
    uint i = gl_LocalInvocationID.x;
    uint table[16];
    [[unroll]] for (uint k = 0; k < 16; k++)
        table[k] = uint(i * k);
    data[i] = table[int(n) + 2];
}
// SI:      s_add_i32 [[INDEX:s[0-9]+]], s{{[0-9]+}}, 2
// SI-NEXT: s_mov_b32 m0, [[INDEX]]
// SI-NEXT: v_movrels_b32 {{.*}} table[m0]
