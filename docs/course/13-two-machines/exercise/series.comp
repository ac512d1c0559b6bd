#version 450
layout(local_size_x = 64) in;
readonly buffer Weights { float weights[]; };
buffer Items { float items[]; };

// The sum of weights[i] * x^(127 - i).
void main() {
    uint id = gl_GlobalInvocationID.x;
    float x = items[id];
    float sum = 0;
    for (int i = 0; i < 128; i++)
        sum = sum * x + weights[i];
    items[id] = sum;
}
