TWIN(if_without_else) {
    uint r = a;
    if (b % 3u == 0u)
        r += b;
    return r;
}

TWIN(nested_ifs) {
    uint r = 1u;
    if (a % 2u == 0u) {
        r = a * 3u;
        if (b % 3u == 0u)
            r ^= b;
        else if (b % 3u == 1u)
            r += 17u;
        r *= 5u;
    } else if (b > a) {
        r = b - a;
    } else {
        if (a % 5u == 0u)
            r = 99u;
    }
    return r + b;
}

TWIN(conditional_expressions) { return a % 4u == 0u ? b : a % 4u == 1u ? (b % 2u == 0u ? a : 7u) : a / (b + 1u); }

TWIN(arm_that_no_lane_takes) {
    uint r = a;
    if (a > 100000u) {
        for (uint i = 0u; i < b; i++)
            r = r * 3u + i;
    }
    return r;
}

TWIN(short_circuits_skip_side_effects) {
    uint n = 0u;
    if (a % 2u == 0u && ++n + b > 100u)
        n += 10u;
    if (b % 3u == 0u || (n += 100u) > 100u)
        n += 1000u;
    return n;
}

TWIN(early_returns) {
    if (a % 5u == 0u)
        return 1u;
    uint r = a + b;
    if (b % 2u == 0u) {
        if (a % 3u == 0u)
            return r;
        r *= 7u;
    }
    if (r % 4u == 1u)
        return r + 3u;
    else
        return r ^ 0x55u;
}

TWIN(switch_with_breaks) {
    uint r = 0u;
    switch (a % 7u) {
    case 0u: r = b; break;
    case 1u:
    case 5u: r = b * 2u; break;
    case 2u: break;
    default: r = 1000u; break;
    case 3u: return 33u;
    }
    return r + 1u;
}

TWIN(switch_with_no_default) {
    uint r = b;
    switch (int(a % 5u) - 2) {
    case -2: r += 4u; break;
    case 1: r *= 4u;
    }
    return r;
}

TWIN(switch_falling_through_its_default) {
    uint r = 1u;
    switch (a % 8u) {
    case 4u: r += 2u; // falls through
    case 1u: r *= 3u; // falls through
    default: r += b;  // falls through
    case 6u: r *= 5u; break;
    case 2u: r += 7u; // falls through
    case 0u: r *= 11u;
    }
    return r;
}

TWIN(switch_with_conditional_breaks) {
    uint r = 1u;
    switch (a % 4u) {
    case 0u:
        if (b % 2u == 0u)
            break;
        r += 5u; // falls through
    case 1u:
        if (b % 3u == 0u) {
            r *= 9u;
            if (b % 5u == 0u)
                break;
        }
        r += b; // falls through
    case 2u:
        switch (b % 3u) {
        case 0u: r += 100u; break;
        case 1u: return r;
        }
        r *= 2u;
    }
    return r + 1u;
}

#define STEP(n) case n: r = r * n + a; break;
TWIN(switch_with_many_cases) {
    uint r = b;
    switch (a % 23u) {
        STEP(1u) STEP(2u) STEP(3u) STEP(4u) STEP(5u) STEP(6u) STEP(7u) STEP(8u) STEP(9u) STEP(10u) STEP(11u)
        STEP(12u) STEP(13u) STEP(14u) STEP(15u) STEP(16u) STEP(17u) STEP(18u) STEP(19u) STEP(20u) STEP(21u)
    }
    return r;
}
