#version 450
layout(local_size_x = 32, local_size_y = 32) in;
buffer Matrix { uint matrix[]; };
shared uint tile[32][33];

// Turns rows into columns, through LDS.
void main() {
    uint x = gl_LocalInvocationID.x;
    uint y = gl_LocalInvocationID.y;
    tile[y][x] = matrix[32 * y + x];
    barrier();
    matrix[32 * y + x] = tile[x][y];
}
