#version 450
// Each lane fills a column of a table
// in LDS, and then adds up a row.
layout(local_size_x = 64) in;
buffer Numbers { uint numbers[]; };
shared uint table[64][64];

void main() {
    uint lane = gl_LocalInvocationID.x;
    uint number = numbers[gl_GlobalInvocationID.x];
    for (uint row = 0; row < 64; row++)
        table[row][lane] = number + row;
    barrier();
    uint sum = 0;
    for (uint column = 0; column < 64; column++)
        sum += table[lane][column];
    numbers[gl_GlobalInvocationID.x] = sum;
}
