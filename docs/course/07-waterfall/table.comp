#version 450
layout(local_size_x = 64) in;
buffer Items { uint items[]; };

void main() {
    uint lane = gl_LocalInvocationID.x;
    uint table[16];
    table[0] = items[lane];
    for (int i = 1; i < 16; i++)
        table[i] = table[i - 1] + lane;
    uint index = items[64 + lane] % 16;
    items[lane] = table[index];
}
