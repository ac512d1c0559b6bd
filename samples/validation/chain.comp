#version 450
// clpeak's test of arithmetic: each invocation runs WIDTH chains of dependent multiply-adds, 4,096 operations in all.
#ifndef SCALAR
#define SCALAR float
#define VECTOR vec4
#define WIDTH 4
#endif

layout(local_size_x = 256) in;
layout(binding = 0) writeonly buffer Results { SCALAR results[]; };
layout(push_constant) uniform Start { int seed; };

#define TWICE(steps) steps steps
#define TIMES_16(steps) TWICE(TWICE(TWICE(TWICE(steps))))
#define STEPS_512 TIMES_16(TIMES_16(x = y * x + y; y = x * y + x;))

void main() {
#if WIDTH == 1
    VECTOR x = VECTOR(seed), y = VECTOR(gl_LocalInvocationID.x);
    TWICE(TWICE(STEPS_512))
    results[gl_GlobalInvocationID.x] = y;
#elif WIDTH == 2
    VECTOR x = VECTOR(seed, seed + 1), y = VECTOR(gl_LocalInvocationID.x);
    TWICE(STEPS_512)
    results[gl_GlobalInvocationID.x] = y.x + y.y;
#else
    VECTOR x = VECTOR(seed, seed + 1, seed + 2, seed + 3), y = VECTOR(gl_LocalInvocationID.x);
    STEPS_512
    results[gl_GlobalInvocationID.x] = y.x + y.y + y.z + y.w;
#endif
}
