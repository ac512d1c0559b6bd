#version 450
#extension GL_KHR_shader_subgroup_arithmetic : enable
layout(local_size_x = 64) in;
buffer Items { uint items[]; };

void main() {
    uint lane = gl_LocalInvocationID.x;
    uint item = items[lane];
    if (lane % 3 == 1) {
        uint sum = subgroupAdd(item);
        items[lane] = sum;
    }
}
