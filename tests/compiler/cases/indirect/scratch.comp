#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint data[]; };
layout(push_constant) uniform Params { uint n; };
#extension GL_EXT_control_flow_attributes : require
// RUN: --prefix SI
// An array too large for registers goes to scratch.
void main() {
    uint i = gl_LocalInvocationID.x;
    uint table[200];
    [[unroll]] for (uint k = 0; k < 200; k++)
        table[k] = uint(i * k);
    data[i] = table[data[i]];
}
// SI:     .set lanewise.scratch, 800
// SI:     buffer_store_dword v{{[0-9]+}}, off, s[8:11], s15 offset:796
// SI:     buffer_load_dword v{{[0-9]+}}, v{{[0-9]+}}, s[8:11], s15 offen
// SI-NOT: movrel
