// A search: the nearest of many centres to each point, with three words to a point.
kernel void nearest(global const int *restrict points, global const int *restrict centres, global uint *restrict choices, uint count) {
    uint i = get_global_id(0), choice = 0;
    int x = points[3 * i] >> 20, y = points[3 * i + 1] >> 20, z = points[3 * i + 2] >> 20, least = 0x7fffffff;
    for (uint k = 0; k < count; k++) {
        int dx = (centres[3 * k] >> 20) - x, dy = (centres[3 * k + 1] >> 20) - y, dz = (centres[3 * k + 2] >> 20) - z;
        int distance = dx * dx + dy * dy + dz * dz;
        if (distance < least) {
            least = distance;
            choice = k;
        }
    }
    choices[i] = choice;
}
