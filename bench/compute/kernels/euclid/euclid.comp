#version 450
// Integer division, which these chips have no instruction for, and bit counts.
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Pairs { uvec2 pairs[]; };
layout(binding = 1) writeonly buffer Divisors { uint divisors[]; };
void main() {
    uint a = pairs[gl_GlobalInvocationID.x].x, b = pairs[gl_GlobalInvocationID.x].y, bits = 0;
    while (b != 0) {
        uint rest = a % b;
        bits += bitCount(rest) + 31 - findMSB(b);
        a = b;
        b = rest;
    }
    divisors[gl_GlobalInvocationID.x] = a + (bits << 16);
}
