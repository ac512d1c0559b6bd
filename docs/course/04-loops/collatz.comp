#version 450
// Each lane follows a Collatz sequence,
// and some are longer than others.
layout(local_size_x = 64) in;
buffer Trips { uint counts[]; };

void main() {
    uint lane = gl_LocalInvocationID.x;
    uint n = lane + 1;
    uint trips = 0;
    while (n > 4 && trips < 12) {
        if ((n & 1) == 0)
            n = n / 2;
        else
            n = 3 * n + 1;
        trips++;
    }
    counts[lane] = trips;
}
