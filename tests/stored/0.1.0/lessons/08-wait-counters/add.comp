#version 450
layout(local_size_x = 64) in;
buffer A { uint a[]; };
buffer B { uint b[]; };

void main() {
    uint lane = gl_LocalInvocationID.x;
    a[lane] = 5 * a[lane] + b[lane];
}
