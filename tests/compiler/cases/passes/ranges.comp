#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint b[]; };
layout(push_constant) uniform Params { uint n, width; };
shared uint tile[8][10];
// RUN: --prefix SI
// What is known of a local id drops the clamp and the test, makes the division quick, and lets offsets fold.
void main() {
    int i = int(gl_LocalInvocationID.x), x = i % 8, y = i / 9;
    if (i < 64)
        tile[y][clamp(x, 0, 7) + 1] = a[3 * gl_GlobalInvocationID.x] + a[3 * gl_GlobalInvocationID.x + 1];
}
// SI-NOT: {{v_cmp|v_min|v_max|v_med3|v_mul_hi|v_mul_lo|exec}}
// SI:     buffer_load_dwordx2
// SI-NOT: {{v_cmp|v_min|v_max|v_med3|v_mul_hi|v_mul_lo|exec}}
// SI:     ds_write_b32 {{.*}} offset:4
