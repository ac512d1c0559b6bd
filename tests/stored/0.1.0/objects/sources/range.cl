constant int table[2] = {100, 200};

kernel void range(global int* out, char bias, local int* tile) {
    tile[get_local_id(0)] = get_global_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0) - get_global_offset(0)] = tile[get_local_size(0) - 1 - get_local_id(0)] + table[get_group_id(0)] +
                                                   1000 * get_num_groups(0) + 10000 * get_work_dim() + bias;
}
