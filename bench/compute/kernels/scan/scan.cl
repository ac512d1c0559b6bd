// Barriers: a prefix sum in shared memory.
kernel void scan(global const uint *terms, global uint *sums) {
    local uint partial[256];
    uint own = get_local_id(0), sum = terms[get_global_id(0)];
    for (uint step = 1; step < 256; step *= 2) {
        partial[own] = sum;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (own >= step)
            sum += partial[own - step];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    sums[get_global_id(0)] = sum;
}
