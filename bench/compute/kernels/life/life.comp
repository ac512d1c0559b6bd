#version 450
// A stencil: several generations of the Game of Life, on tiles in shared memory.
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) buffer Cells { uint cells[]; };
layout(push_constant) uniform Params { uint generations; };
shared uint tile[18][18];
void main() {
    uint x = gl_LocalInvocationID.x, y = gl_LocalInvocationID.y, at = gl_GlobalInvocationID.y * 128 + gl_GlobalInvocationID.x;
    for (uint i = y * 16 + x; i < 18 * 18; i += 256)
        tile[i / 18][i % 18] = 0;
    uint alive = cells[at] & 1;
    for (uint generation = 0; generation < generations; generation++) {
        barrier();
        tile[y + 1][x + 1] = alive;
        barrier();
        uint around = 0;
        for (uint dy = 0; dy < 3; dy++)
            for (uint dx = 0; dx < 3; dx++)
                around += tile[y + dy][x + dx];
        alive = uint(around == 3 || (around == 4 && alive != 0));
    }
    cells[at] = alive;
}
