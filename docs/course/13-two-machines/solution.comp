#version 450
layout(local_size_x = 64) in;
readonly buffer Weights { float weights[]; };
buffer Items { float items[]; };

// The sum of weights[i] * x^(127 - i).
void main() {
    uint id = gl_GlobalInvocationID.x;
    float x = items[id];
    float x4 = x * x * x * x;
    vec4 sums = vec4(0);
    for (int i = 0; i < 128; i += 4)
        sums = sums * x4 + vec4(weights[i], weights[i + 1], weights[i + 2], weights[i + 3]);
    items[id] = ((sums.x * x + sums.y) * x + sums.z) * x + sums.w;
}
