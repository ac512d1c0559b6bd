#version 450
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 64) in;
// RUN: --dump divergence
// The ballot sees which lanes leave on the same trip, so the trips are not grouped.
layout(binding = 0) buffer Counts { uint counts[]; };
layout(push_constant) uniform Params { uint end; };
void main() {
    for (uint i = gl_LocalInvocationID.x;; i++) {
        if (i >= end) {
            counts[gl_LocalInvocationID.x] = subgroupBallotBitCount(subgroupBallot(true));
            break;
        }
    }
}
// CHECK:     loop
// CHECK-NOT: loop
// CHECK:     ballot
// CHECK-NOT: loop
