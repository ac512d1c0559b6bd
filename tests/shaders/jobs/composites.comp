#version 450
// Whole structures move between layouts, shared memory and variables, and are compared.
layout(local_size_x = 2) in;

struct Record { uint id; bool on; uint list[2]; mat2 m; };
layout(binding = 0, std140) readonly buffer From { Record from[]; };
layout(binding = 1, std430, row_major) buffer To { Record to[]; };
layout(binding = 2) buffer Same { bvec4 same[]; };
shared Record passed[2];

void main() {
    uint lane = gl_LocalInvocationID.x;
    passed[lane] = from[lane];
    barrier();
    Record other = passed[1 - lane], changed = other, original = from[1 - lane];
    changed.list[lane] = 21;
    to[lane] = changed;
    same[lane] = bvec4(other == original, other == changed, other.m == changed.m, other.list != from[1].list);
}
