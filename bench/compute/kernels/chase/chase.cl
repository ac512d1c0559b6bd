// Gathers: each lane follows its own chain of random links.
kernel void chase(global const uint *links, global uint *ends, uint steps) {
    uint at = get_global_id(0), sum = 0;
    for (uint i = 0; i < steps; i++) {
        at = links[(at + i) & 0xffff];
        sum += at;
    }
    ends[get_global_id(0)] = sum;
}
