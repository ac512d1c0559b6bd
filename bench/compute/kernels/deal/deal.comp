#version 450
// Scratch: a private array, indexed differently in each lane.
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Seeds { uint seeds[]; };
layout(binding = 1) buffer Sums { uint sums[]; };
void main() {
    uint cards[64], state = seeds[gl_GlobalInvocationID.x], sum = 0;
    for (uint i = 0; i < 64; i++)
        cards[i] = i;
    for (uint i = 0; i < 64; i++) {
        state = state * 1664525 + 1013904223;
        uint other = state >> 26, card = cards[other];
        cards[other] = cards[i];
        cards[i] = card;
        sum = sum * 3 + card;
    }
    sums[gl_GlobalInvocationID.x] = sum;
}
