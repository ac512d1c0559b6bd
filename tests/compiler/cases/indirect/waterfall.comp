#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint data[]; };
layout(push_constant) uniform Params { uint n; };
#extension GL_EXT_control_flow_attributes : require
// RUN: --prefix SI
// A divergent index takes the waterfall loop, once for both components.
void main() {
    uint i = gl_LocalInvocationID.x;
    uvec2 table[16];
    [[unroll]] for (uint k = 0; k < 16; k++)
        table[k] = uvec2(i * k);
    uvec2 pair = table[data[i] & 15];
    data[i] = pair.x * pair.y;
}
// SI:      s_mov_b64 [[ALL:s\[[0-9:]+\]]], exec
// SI-NEXT: [[LOOP:waterfall[0-9]+]]:
// SI-NEXT: v_readfirstlane_b32 [[INDEX:s[0-9]+]], [[INDICES:v[0-9]+]]
// SI-NEXT: s_mov_b32 m0, [[INDEX]]
// SI-NEXT: v_cmp_eq_u32 vcc, [[INDEX]], [[INDICES]]
// SI-NEXT: s_and_saveexec_b64 vcc, vcc
// SI-NEXT: v_movrels_b32 {{.*}} table[m0]
// SI-NEXT: v_movrels_b32 {{.*}} table[m0 + 1]
// SI-NEXT: s_xor_b64 exec, exec, vcc
// SI-NEXT: s_cbranch_execnz [[LOOP]]
// SI-NEXT: s_mov_b64 exec, [[ALL]]
// SI-NOT:  waterfall
