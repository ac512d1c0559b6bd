#version 450
// Adds two arrays, after `rounds` of stirring one of them.
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer A { uint a[]; };
layout(binding = 1) readonly buffer B { uint b[]; };
layout(binding = 2) writeonly buffer Sums { uint sums[]; };
layout(push_constant) uniform Work { uint rounds; };

void main() {
    uint n = gl_GlobalInvocationID.x;
    if (n >= sums.length())
        return;
    uint stirred = a[n];
    for (uint round = 0; round < rounds; ++round)
        stirred = (stirred ^ stirred >> 15) * 0x2c1b3c6du + round;
    sums[n] = stirred + b[n];
}
