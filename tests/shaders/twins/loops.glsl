TWIN(counted_loop) {
    uint r = b;
    for (uint i = 0u; i < a % 9u; i++)
        r = r * 3u + i;
    return r;
}

TWIN(short_constant_loop) {
    uint r = b;
    for (int i = 3; i >= -2; i -= 2)
        r = r * a + uint(i);
    return r;
}

TWIN(do_while_loop) {
    uint r = 0u;
    do {
        r += a;
        a /= 2u;
    } while (a > b % 16u);
    return r;
}

TWIN(counter_outlives_its_loop) {
    uint i = 0u;
    uint last = 0u;
    for (;; i++) {
        last = i * b;
        if (i * i > a)
            break;
    }
    return i * 65536u + last;
}

TWIN(values_rotate_each_trip) {
    uint x = a, y = b, z = 7u;
    for (uint i = 0u; i < a % 7u; i++) {
        uint first = x;
        x = y;
        y = z;
        z = first;
    }
    return x + 1000u * y + 1000000u * z;
}

TWIN(previous_value_outlives_its_loop) {
    uint previous = 0u, current = b;
    do {
        previous = current;
        current += 3u;
    } while (current < a);
    return previous * 1024u + current;
}

TWIN(breaks_and_continues) {
    uint r = 0u;
    for (uint i = 0u; i < 12u; i++) {
        if ((a >> i & 1u) == 0u)
            continue;
        if (i > 2u) {
            if ((b + i) % 3u == 0u)
                continue;
            if ((b + i) % 7u == 0u)
                break;
            r += 100u;
        }
        r = r * 2u + i;
    }
    return r;
}

TWIN(continue_in_do_while) {
    uint r = 0u, i = 0u;
    do {
        if ((a + i) % 3u == 0u)
            continue;
        r += i * b;
    } while (++i < b % 6u);
    return r + i;
}

TWIN(both_arms_leave) {
    uint r = 0u;
    while (r < 500u) {
        r += a % 50u + 1u;
        if ((r + b) % 4u != 0u) {
            r += 2u;
            continue;
        } else {
            r *= 3u;
            break;
        }
    }
    return r;
}

TWIN(nested_loops_with_a_return) {
    uint r = 0u;
    for (uint i = 0u; i < a % 5u; i++) {
        for (uint j = 0u; j < 6u; j++) {
            if (j == b % 8u)
                break;
            for (uint k = j; k < 4u; k++) {
                r += i * j + k;
                if ((r + b) % 29u == 0u)
                    return r * 1000u + i * 100u + j * 10u + k;
            }
        }
        r++;
    }
    return r;
}

TWIN(jumps_from_a_switch_in_a_loop) {
    uint r = 0u;
    for (uint i = 0u; i < 8u; i++) {
        switch ((a + i * b) % 6u) {
        case 0u: continue;
        case 1u: r += i; break;
        case 2u:
            if (r > 20u)
                return r + 5000u;
            if (i % 2u == 0u)
                continue;
            // falls through
        default: r = r * 2u + 1u;
        }
        r += 3u;
    }
    return r;
}

TWIN(loop_in_a_switch) {
    uint r = 0u;
    switch (a % 3u) {
    case 0u:
        while (r < b) {
            r += 13u;
            if (r % 5u == 0u)
                break;
        }
        // falls through
    case 1u:
        do
            r += 7u;
        while (r % 4u != 0u);
    }
    return r;
}

TWIN(compound_conditions_and_steps) {
    uint r = 0u;
    for (uint i = 0u, j = b % 10u; i < 10u && (j > 0u || a % 2u == 0u); i += a % 3u == 0u ? 2u : 1u, j /= 2u)
        r = r * 5u + i + j;
    return r;
}

TWIN(loop_that_runs_once) {
    uint r = a;
    do {
        if (a % 2u == 0u) {
            if (b % 2u == 0u)
                break;
            r += b;
        }
        r *= 3u;
    } while (false);
    return r;
}

TWIN(division_that_the_loop_guards) {
    uint r = 0u;
    for (uint i = 0u; i < b % 4u; i++)
        r += a / (b % 4u) + i;
    return r;
}
