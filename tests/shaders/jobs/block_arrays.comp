#version 450
#extension GL_EXT_nonuniform_qualifier : require
// Each lane picks its own block. Their lengths differ.
layout(local_size_x = 3) in;

layout(binding = 0) buffer List { uint count; uvec2 items[]; } lists[3];
layout(binding = 1) buffer Results { uvec2 results[]; };

void main() {
    uint lane = gl_LocalInvocationID.x;
    uint length = lists[nonuniformEXT(lane)].items.length();
    results[lane] = lists[nonuniformEXT(lane)].items[length - 1] + lists[2].items[0];
    atomicAdd(lists[nonuniformEXT((lane + 1) % 3)].count, length);
}
