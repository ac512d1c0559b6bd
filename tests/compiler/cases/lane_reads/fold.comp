#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint data[]; };
layout(push_constant) uniform Params { uint n; };
#extension GL_KHR_shader_subgroup_ballot : require
// RUN: --prefix SI
// RUN: --without fold-lane-reads --prefix WITHOUT
// Any lane of a scalar is that scalar. A read of a divergent value stays.
void main() {
    uint i = gl_LocalInvocationID.x;
    data[i] = subgroupBroadcast(n, 5) + subgroupBroadcastFirst(77u) + subgroupBroadcast(i, 40);
}
// SI-NOT: lane_b32
// SI:     v_readlane_b32 s{{[0-9]+}}, v0, 40
// SI-NOT: lane_b32

// WITHOUT: v_readlane_b32 s{{[0-9]+}}, v{{[0-9]+}}, 5
// WITHOUT: v_readfirstlane_b32
// WITHOUT: v_readlane_b32 s{{[0-9]+}}, v0, 40
