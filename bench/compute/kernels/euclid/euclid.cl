// Integer division, which these chips have no instruction for, and bit counts.
kernel void euclid(global const uint2 *pairs, global uint *divisors) {
    uint a = pairs[get_global_id(0)].x, b = pairs[get_global_id(0)].y, bits = 0;
    while (b != 0) {
        uint rest = a % b;
        bits += popcount(rest) + clz(b);
        a = b;
        b = rest;
    }
    divisors[get_global_id(0)] = a + (bits << 16);
}
