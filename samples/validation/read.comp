#version 450
// clpeak's test of bandwidth: each invocation adds up 16 values, a workgroup apart, and stores one float.
#ifndef VECTOR
#define VECTOR float
#endif

layout(local_size_x = 256) in;
layout(binding = 0) readonly buffer Values { VECTOR values[]; };
layout(binding = 1) writeonly buffer Sums { float sums[]; };

void main() {
    uint first = gl_WorkGroupID.x * 256 * 16 + gl_LocalInvocationID.x;
    VECTOR sum = VECTOR(0);
    for (uint i = 0; i < 16; ++i)
        sum += values[first + 256 * i];
    sums[gl_GlobalInvocationID.x] = dot(sum, VECTOR(1));
}
