#version 450
layout(local_size_x = 64) in;
buffer Points { vec4 points[]; };

void main() {
    uint lane = gl_LocalInvocationID.x;
    vec4 a = points[lane], b = points[64 + lane];
    points[lane] = vec4(a.x * a.y, b.x * b.y,
                        a.z * a.w, b.z * b.w);
}
