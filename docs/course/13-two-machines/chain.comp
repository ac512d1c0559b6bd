#version 450
layout(local_size_x = 64) in;
buffer Items { float items[]; };

// Each step needs the one before it.
void main() {
    uint id = gl_GlobalInvocationID.x;
    float x = items[id];
    float sum = 0;
    for (int i = 0; i < 256; i++)
        sum = sum * x + 1;
    items[id] = sum;
}
