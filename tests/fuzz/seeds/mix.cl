constant int table[4] = {2, 3, 5, 7};

kernel void mix_up(global float4* out, global const uchar* in, int2 pair, local int* spare) {
    spare[get_local_id(0)] = table[in[get_global_id(0)] & 3];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = spare[0] * pair.y;
}
