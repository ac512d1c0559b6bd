// 64-bit integers.
kernel void splitmix(global ulong *states, uint steps) {
    ulong z = states[get_global_id(0)];
    for (uint i = 0; i < steps; i++) {
        z += 0x9e3779b97f4a7c15UL;
        z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9UL;
        z = (z ^ z >> 27) * 0x94d049bb133111ebUL;
        z ^= z >> 31;
    }
    states[get_global_id(0)] = z;
}
