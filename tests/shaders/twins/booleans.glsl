TWIN(boolean_from_either_arm) {
    bool flag;
    if (a % 2u == 0u)
        flag = b % 3u == 0u;
    else
        flag = b > a;
    return flag ? a : b + 1000u;
}

TWIN(boolean_constants_from_arms) {
    bool x = false, y = true;
    if (a % 3u == 0u) {
        x = true;
        for (uint i = 0u; i < b % 3u; i++)
            y = !y;
    }
    return uint(x) + 2u * uint(y) + 4u * uint(x == y) + 8u * uint(x != (a > b));
}

TWIN(boolean_outlives_its_loop) {
    bool odd = false, seen = false;
    uint i = 0u;
    do {
        odd = i % 2u == 1u;
        seen = seen || i == b % 8u;
    } while (++i < a % 8u);
    return uint(odd) + 2u * uint(seen);
}

TWIN(boolean_differs_at_each_break) {
    bool found = false;
    for (uint i = 0u; i < 9u; i++) {
        if (i == a % 13u) {
            found = b % 2u == 0u;
            break;
        }
        if (i == b % 11u) {
            found = true;
            break;
        }
        found = i == 8u && a > b;
    }
    return found ? 5u : 9u;
}

TWIN(booleans_swap_each_trip) {
    bool x = a % 2u == 0u, y = b % 2u == 0u;
    for (uint i = 0u; i < (a + b) % 5u; i++) {
        bool first = x;
        x = y;
        y = !first;
    }
    return uint(x) + 2u * uint(y);
}

TWIN(boolean_ends_its_loop) {
    bool done = a % 7u == 0u;
    uint r = b;
    while (!done) {
        r += a;
        if (r % 3u == 0u)
            done = r % 2u == 0u || r > 900u;
        else
            done = r > 1500u;
    }
    return r;
}

TWIN(array_of_booleans) {
    bool composite[12];
    for (uint i = 0u; i < 12u; i++)
        composite[i] = (a >> i & 1u) != 0u;
    composite[b % 12u] = !composite[a % 12u];
    uint r = 0u;
    for (uint i = 0u; i < 12u; i++)
        r = r * 2u + uint(composite[i]);
    return r;
}
