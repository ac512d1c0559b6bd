#version 450
layout(local_size_x = 64) in;
buffer Numbers { uint numbers[]; };

uint scramble(uint x) {
    for (int round = 0; round < 6; round++)
        x = (x ^ (x >> 15)) * 0x2c1b3c6du;
    return x;
}

// Each row of 64 numbers has one seed.
void main() {
    uint id = gl_GlobalInvocationID.x;
    uint row = gl_WorkGroupID.x;
    numbers[id] = scramble(row + 1) + id;
}
