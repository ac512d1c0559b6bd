// Divergence: lanes leave the loop at very different times.
kernel void collatz(global uint *lengths) {
    uint n = get_global_id(0) + 1, length = 0;
    for (; n != 1; length++)
        n = n % 2 == 0 ? n / 2 : 3 * n + 1;
    lengths[get_global_id(0)] = length;
}
