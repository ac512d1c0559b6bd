#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { uint data[]; };

void main() {
    precise float product = uintBitsToFloat(data[0]) * uintBitsToFloat(data[1]) * 2.0;
    data[2] = floatBitsToUint(product);
}
