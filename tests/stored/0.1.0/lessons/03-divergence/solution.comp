#version 450
layout(local_size_x = 128) in;
buffer Items { uint items[]; };

// Even items get one recipe, odd the other.
void main() {
    uint id = gl_LocalInvocationID.x;
    uint index = 2 * (id % 64) + id / 64;
    uint x = items[index];
    if (index % 2 == 0) {
        for (int i = 0; i < 12; i++)
            x = (x ^ (x >> 7)) * 9;
    } else {
        for (int i = 0; i < 12; i++)
            x = (x + (x >> 3)) ^ 0x55;
    }
    items[index] = x;
}
