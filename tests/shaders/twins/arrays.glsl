#define SCATTER_AND_GATHER(size)                \
    uint list[size];                            \
    for (uint i = 0u; i < size; i++)            \
        list[i] = i * a + 1u;                   \
    list[a % size] = b;                         \
    list[b % size] += list[(a + b) % size];     \
    uint r = list[a / 3u % size];               \
    for (uint i = 0u; i < size; i++)            \
        r = r * 3u + list[i];                   \
    return r;

TWIN(array_of_1) { SCATTER_AND_GATHER(1u) }
TWIN(array_of_2) { SCATTER_AND_GATHER(2u) }
TWIN(array_of_5) { SCATTER_AND_GATHER(5u) }
TWIN(array_of_16) { SCATTER_AND_GATHER(16u) }
TWIN(array_of_40) { SCATTER_AND_GATHER(40u) }
TWIN(array_of_300) { SCATTER_AND_GATHER(300u) }
TWIN(array_of_1000) { SCATTER_AND_GATHER(1000u) }

TWIN(index_with_a_negative_part) {
    uint list[12];
    for (int i = 0; i < 12; i++)
        list[i] = b + uint(i * i);
    int below = int(a % 8u) - 4;
    int above = int(b % 8u) + 4;
    list[below + 4] = a;
    return list[above - 4] * 1000u + list[below + 7] + list[11 - above];
}

TWIN(constant_table) {
    const uint primes[10] = {2u, 3u, 5u, 7u, 11u, 13u, 17u, 19u, 23u, 29u};
    return primes[a % 10u] * 100u + primes[b % 10u];
}

uint nth_prime(uint n) {
    const uint primes[20] = {2u,  3u,  5u,  7u,  11u, 13u, 17u, 19u, 23u, 29u,
                             31u, 37u, 41u, 43u, 47u, 53u, 59u, 61u, 67u, 71u};
    return primes[n % 20u];
}

TWIN(large_constant_table) {
    for (uint i = 0u; i < b % 4u; i++)
        a += nth_prime(a);
    return a % 2u == 0u ? nth_prime(b) : a;
}

TWIN(indexed_inside_branches) {
    uint list[9] = {1u, 2u, 3u, 4u, 5u, 6u, 7u, 8u, 9u};
    for (uint i = 0u; i < b % 5u; i++) {
        if ((a >> i & 1u) == 0u)
            list[(a + i) % 9u] += list[i];
        else if (list[b % 9u] % 2u == 0u)
            list[3] = list[list[i] % 9u];
    }
    return list[a % 9u] + 100u * list[3] + 10000u * list[8];
}

TWIN(two_dimensions) {
    uint grid[3][5];
    for (uint i = 0u; i < 15u; i++)
        grid[i / 5u][i % 5u] = i + b;
    grid[a % 3u][b % 5u] = 0u;
    return grid[b % 3u][a % 5u] + 1000u * grid[1][a % 5u] + 1000000u * grid[a % 3u][4];
}

struct Item {
    uint key;
    bool marked;
    uint extra[2];
};

TWIN(sorting_structures) {
    Item items[5];
    for (uint i = 0u; i < 5u; i++) {
        Item item = {(a * (i + 3u) + b * i * i) % 17u, (b >> i & 1u) != 0u, {i, a + i}};
        uint at = i;
        for (; at > 0u && items[at - 1u].key > item.key; at--)
            items[at] = items[at - 1u];
        items[at] = item;
    }
    uint r = 0u;
    for (uint i = 0u; i < 5u; i++)
        r = r * 31u + items[i].key + items[i].extra[uint(items[i].marked)];
    return r;
}

TWIN(several_arrays_at_once) {
    uint x[60], y[60], z[60], w[60], v[60];
    for (uint i = 0u; i < 60u; i++) {
        x[i] = i + a;
        y[i] = i * b;
        z[i] = i ^ a;
        w[i] = i * i;
        v[i] = b - i;
    }
    x[a % 60u] = y[b % 60u];
    v[b % 60u] = w[z[a % 60u] % 60u];
    return x[b % 60u] + y[a % 60u] + z[b % 60u] + v[a % 60u];
}
