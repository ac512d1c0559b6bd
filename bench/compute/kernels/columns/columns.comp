#version 450
// A matrix times a vector, straight from memory: each lane walks down a column.
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Matrix { uint matrix[]; };
layout(binding = 1) readonly buffer Vector { uint vector[]; };
layout(binding = 2) buffer Sums { uint sums[]; };
layout(push_constant) uniform Params { uint rows, width; };
void main() {
    uint column = gl_GlobalInvocationID.x, sum = 0;
    for (uint row = 0; row < rows; row++)
        sum += matrix[row * width + column] * vector[row];
    sums[column] = sum;
}
