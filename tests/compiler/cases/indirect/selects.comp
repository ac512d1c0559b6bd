#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint data[]; };
layout(push_constant) uniform Params { uint n; };
#extension GL_EXT_control_flow_attributes : require
// RUN: --prefix SI
// Among four elements, selects are cheaper than the waterfall loop.
void main() {
    uint i = gl_LocalInvocationID.x;
    uint table[4];
    [[unroll]] for (uint k = 0; k < 4; k++)
        table[k] = uint(i * k);
    data[i] = table[data[i]];
}
// SI-NOT:     m0
// SI-COUNT-3: v_cndmask_b32
// SI-NOT:     m0
