#version 450
layout(local_size_x = 64) in;
buffer Points { vec4 points[]; };

void main() {
    uint lane = gl_LocalInvocationID.x;
    vec4 point = points[lane];
    point = point * 2 + 1;
    if (lane < 16)
        point = point.wzyx * 3;
    points[lane] = point;
}
