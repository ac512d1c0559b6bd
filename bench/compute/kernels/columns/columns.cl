// A matrix times a vector, straight from memory: each lane walks down a column.
kernel void columns(global const uint *restrict matrix, global const uint *restrict vector, global uint *restrict sums, uint rows, uint width) {
    uint column = get_global_id(0), sum = 0;
    for (uint row = 0; row < rows; row++)
        sum += matrix[row * width + column] * vector[row];
    sums[column] = sum;
}
