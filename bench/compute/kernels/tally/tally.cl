// Global atomics, at scattered places.
kernel void tally(global const uint *words, global uint *counts) {
    uint word = words[get_global_id(0)];
    for (uint shift = 0; shift < 24; shift += 6)
        atomic_add(&counts[word >> shift & 1023], shift + 1);
}
