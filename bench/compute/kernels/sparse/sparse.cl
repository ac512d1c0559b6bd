// Ragged loops over gathers: a sparse matrix times a vector. A row's first word is its length.
kernel void sparse(global const uint *entries, global const uint *factors, global uint *products) {
    uint row = get_global_id(0), count = entries[16 * row] % 16, sum = 0;
    for (uint i = 1; i <= count; i++) {
        uint entry = entries[16 * row + i];
        sum += (entry >> 16) * factors[entry % 16384];
    }
    products[row] = sum;
}
