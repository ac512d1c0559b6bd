#version 450
layout(local_size_x = 64) in;
buffer Numbers { uint numbers[]; };
uniform Settings { uint stride; };

void main() {
    uint group = gl_WorkGroupID.x;
    uint lane = gl_LocalInvocationID.x;
    uint base = group * stride;
    uint value = base + lane;
    if (group == 2)
        value += 7;
    numbers[group * 64 + lane] = value;
}
