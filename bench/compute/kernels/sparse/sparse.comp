#version 450
// Ragged loops over gathers: a sparse matrix times a vector. A row's first word is its length.
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Entries { uint entries[]; };
layout(binding = 1) readonly buffer Factors { uint factors[]; };
layout(binding = 2) writeonly buffer Products { uint products[]; };
void main() {
    uint row = gl_GlobalInvocationID.x, count = entries[16 * row] % 16, sum = 0;
    for (uint i = 1; i <= count; i++) {
        uint entry = entries[16 * row + i];
        sum += (entry >> 16) * factors[entry % 16384];
    }
    products[row] = sum;
}
