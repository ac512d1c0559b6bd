#version 450
layout(local_size_x = 100) in;
buffer Numbers { uint numbers[]; };

void main() {
    uint id = gl_GlobalInvocationID.x;
    uint number = numbers[id];
    uint tripled = 3 * number;
    numbers[id] = tripled;
}
