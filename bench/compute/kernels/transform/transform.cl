// Streams of four-component vectors, 8 MB in all.
kernel void transform(global const uint4 *from, global uint4 *to) {
    uint4 v = from[get_global_id(0)];
    to[get_global_id(0)] = v.x * (uint4)(3, 5, 7, 9) + v.yzwx + (v.wzyx >> 3);
}
