// Binary search in a sorted table, then the digits of what was found.
kernel void lookup(global const uint *restrict table, global const uint *restrict keys, global uint *restrict sums, uint size) {
    uint key = keys[get_global_id(0)] % (7 * size), low = 0, high = size, sum = 0;
    while (low < high) {
        uint middle = (low + high) / 2;
        if (table[middle] < key)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low != 0; low /= 10)
        sum += low % 10;
    sums[get_global_id(0)] = sum;
}
