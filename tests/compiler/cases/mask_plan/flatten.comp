#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint data[]; };
layout(push_constant) uniform Params { uint n; };
#extension GL_EXT_control_flow_attributes : require
// RUN: --dump mask-plan
// The cost model flattens a short `if` that only computes, unless told not to, and masks a long one.
void main() {
    uint x = data[gl_LocalInvocationID.x];
    if (x > 5)
        x = x * 3 + 1;
    [[dont_flatten]] if (x > 6)
        x ^= 9;
    if (x > 7)
        x = x / n + n / x;
    data[gl_LocalInvocationID.x] = x;
}
// CHECK-NOT: if
// CHECK:     select
// CHECK:     if keep {{.*}} masked
// CHECK:     yield {{.*}} blends under m1
// CHECK:     if {{.*}} masked
