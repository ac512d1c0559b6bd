#version 450
// Divergence: lanes leave the loop at very different times.
layout(local_size_x = 64) in;
layout(binding = 0) buffer Lengths { uint lengths[]; };
void main() {
    uint n = gl_GlobalInvocationID.x + 1, length = 0;
    for (; n != 1; length++)
        n = n % 2 == 0 ? n / 2 : 3 * n + 1;
    lengths[gl_GlobalInvocationID.x] = length;
}
