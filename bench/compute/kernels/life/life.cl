// A stencil: several generations of the Game of Life, on tiles in shared memory.
__attribute__((reqd_work_group_size(16, 16, 1)))
kernel void life(global uint *cells, uint generations) {
    local uint tile[18][18];
    uint x = get_local_id(0), y = get_local_id(1), at = get_global_id(1) * 128 + get_global_id(0);
    for (uint i = y * 16 + x; i < 18 * 18; i += 256)
        tile[i / 18][i % 18] = 0;
    uint alive = cells[at] & 1;
    for (uint generation = 0; generation < generations; generation++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        tile[y + 1][x + 1] = alive;
        barrier(CLK_LOCAL_MEM_FENCE);
        uint around = 0;
        for (uint dy = 0; dy < 3; dy++)
            for (uint dx = 0; dx < 3; dx++)
                around += tile[y + dy][x + dx];
        alive = around == 3 || (around == 4 && alive != 0);
    }
    cells[at] = alive;
}
