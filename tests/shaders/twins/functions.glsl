void swap_words(INOUT(uint) x, INOUT(uint) y) {
    uint first = x;
    x = y;
    y = first;
}

uint greatest_divisor(uint x, uint y) {
    while (y != 0u) {
        x %= y;
        swap_words(x, y);
    }
    return x;
}

bool find_factor(uint n, INOUT(uint) factor) {
    for (uint i = 2u; i * i <= n; i++) {
        if (n % i == 0u) {
            factor = i;
            return true;
        }
    }
    return false;
}

void bump_unless_even(INOUT(uint) x) {
    if (x % 2u == 0u)
        return;
    x += 10u;
}

struct Range {
    uint low;
    uint high;
    bool swapped;
};

Range ordered(uint x, uint y) {
    Range range = {x, y, false};
    if (x <= y)
        return range;
    swap_words(range.low, range.high);
    range.swapped = true;
    return range;
}

TWIN(calls_in_calls) { return greatest_divisor(greatest_divisor(a * 6u, b * 4u), greatest_divisor(b, 60u)) + a; }

TWIN(call_as_a_loop_condition) {
    uint n = a * b + 2u, factor = 0u, sum = 0u;
    while (find_factor(n, factor)) {
        sum += factor;
        n /= factor;
    }
    return sum + n;
}

TWIN(early_return_with_no_value) {
    for (uint i = 0u; i < 3u; i++) {
        bump_unless_even(a);
        a += b;
    }
    return a;
}

TWIN(structure_as_a_result) {
    Range range = ordered(a, b);
    return range.high * 1000u + range.low * 2u + uint(range.swapped);
}

TWIN(elements_as_arguments) {
    uint list[4] = {a, b, a + b, 7u};
    swap_words(list[a % 2u], list[2u + b % 2u]);
    return list[0] + 3u * list[1] + 5u * list[2] + 7u * list[3];
}
