#version 450
// One result is NaN. Run, and the debugger
// stops where it is made. Then right-click
// an operand and ask who wrote it.
layout(local_size_x = 64) in;
buffer Heights { float heights[]; };

void main() {
    uint lane = gl_LocalInvocationID.x;
    float x = heights[lane];
    float radius = 8.0;
    if (lane == 41)
        radius = 0.5;
    float rest = radius * radius - x * x;
    heights[lane] = sqrt(rest);
}
