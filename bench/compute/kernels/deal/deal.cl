// Scratch: a private array, indexed differently in each lane.
kernel void deal(global const uint *seeds, global uint *sums) {
    uint cards[64], state = seeds[get_global_id(0)], sum = 0;
    for (uint i = 0; i < 64; i++)
        cards[i] = i;
    for (uint i = 0; i < 64; i++) {
        state = state * 1664525 + 1013904223;
        uint other = state >> 26, card = cards[other];
        cards[other] = cards[i];
        cards[i] = card;
        sum = sum * 3 + card;
    }
    sums[get_global_id(0)] = sum;
}
