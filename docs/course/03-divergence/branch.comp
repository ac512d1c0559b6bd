#version 450
// 64 lanes share one program counter.
// When they disagree at an `if`, the wave
// runs both sides, each with the other
// side's lanes switched off.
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
