#version 450
// Binary search in a sorted table, then the digits of what was found.
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Table { uint table[]; };
layout(binding = 1) readonly buffer Keys { uint keys[]; };
layout(binding = 2) buffer Sums { uint sums[]; };
layout(push_constant) uniform Params { uint size; };
void main() {
    uint key = keys[gl_GlobalInvocationID.x] % (7 * size), low = 0, high = size, sum = 0;
    while (low < high) {
        uint middle = (low + high) / 2;
        if (table[middle] < key)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low != 0; low /= 10)
        sum += low % 10;
    sums[gl_GlobalInvocationID.x] = sum;
}
