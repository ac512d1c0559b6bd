#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { uint data[]; };
layout(binding = 1, r32ui) uniform uimage2D texels;

void main() {
    data[2] = atomicCompSwap(data[0], 5, 9);
    atomicCompSwap(data[1], 0, 9);
    data[3] = imageAtomicCompSwap(texels, ivec2(0), 7, 8);
}
