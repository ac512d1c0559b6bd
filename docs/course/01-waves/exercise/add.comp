#version 450
// The job starts 4 workgroups.
layout(local_size_x = 80) in;
buffer Numbers { uint numbers[]; };

// Adds 5 to each of the 256 numbers.
void main() {
    uint id = gl_LocalInvocationID.x;
    if (id < 256)
        numbers[id] += 5;
}
