#version 450
// Each atomic, on a buffer and on shared memory, from 200 invocations with the values -50 to 149.
layout(local_size_x = 200) in;

struct Cells { int sum, least, greatest; uint least_unsigned, greatest_unsigned, and, or, xor, exchanged, product, tickets; };
layout(binding = 0) buffer Results { Cells in_buffer, copy_of_shared; };
shared Cells in_shared;

// `exchanged` ends as the sum of all that it has held, and `tickets` as the sum of the values that `sum` went through.
#define UPDATE(cells) \
    atomicMin(cells.least, value); \
    atomicMax(cells.greatest, value); \
    atomicMin(cells.least_unsigned, uint(value) | 4u); \
    atomicMax(cells.greatest_unsigned, uint(value) & ~1u); \
    atomicAnd(cells.and, ~(1u << lane % 20)); \
    atomicOr(cells.or, 1u << lane % 20); \
    atomicXor(cells.xor, lane + 1); \
    atomicAdd(cells.tickets, uint(atomicAdd(cells.sum, 3))); \
    held = atomicExchange(cells.exchanged, lane); \
    barrier(); \
    atomicAdd(cells.exchanged, held); \
    for (uint guess = 0, found; lane % 10 == 0; guess = found) \
        if ((found = atomicCompSwap(cells.product, guess, guess * 2)) == guess) \
            break;

void main() {
    uint lane = gl_LocalInvocationID.x, held;
    int value = int(lane) - 50;
    if (lane == 0)
        in_shared = in_buffer;
    barrier();
    UPDATE(in_buffer)
    UPDATE(in_shared)
    barrier();
    if (lane == 199)
        copy_of_shared = in_shared;
}
