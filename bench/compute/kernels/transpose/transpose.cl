// Strides: rows go into shared memory, and columns come out.
kernel void transpose(global const uint *from, global uint *to, uint size) {
    local uint tile[16][17];
    uint x = get_local_id(0), y = get_local_id(1), left = get_group_id(0) * 16, top = get_group_id(1) * 16;
    tile[y][x] = from[(top + y) * size + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    to[(left + y) * size + top + x] = tile[x][y];
}
