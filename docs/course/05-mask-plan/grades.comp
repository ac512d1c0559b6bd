#version 450
layout(local_size_x = 64) in;
buffer Grades { uint grades[]; };

void main() {
    uint lane = gl_LocalInvocationID.x;
    if (lane < 32) {
        if (lane % 2 == 0)
            grades[lane] = 1;
        else
            grades[lane] = 2;
    } else {
        grades[lane] = 3;
    }
    grades[64 + lane] = lane < 8 ? 4 : 5;
}
