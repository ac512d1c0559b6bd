#version 450
// One wave, whose 64 lanes share one
// program counter. Each lane has its own
// number, so they disagree at the outer
// `if`, and again at the inner one.
layout(local_size_x = 64) in;
buffer Results { uint results[]; };

void main() {
    uint lane = gl_LocalInvocationID.x;
    uint value = 1;
    if (lane < 24) {
        value = lane + 10;
        if (lane >= 16)
            value = 99;
    } else {
        value = lane - 24;
    }
    results[lane] = value;
}
