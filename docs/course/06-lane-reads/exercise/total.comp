#version 450
#extension GL_KHR_shader_subgroup_arithmetic : enable
layout(local_size_x = 64) in;
readonly buffer Items { uint items[]; };
buffer Total { uint total; };

// Adds up the odd items.
void main() {
    uint item = items[gl_GlobalInvocationID.x];
    if (item % 2 == 1)
        atomicAdd(total, item);
}
