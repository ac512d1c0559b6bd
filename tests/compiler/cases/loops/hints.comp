#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint b[]; };
layout(push_constant) uniform Params { uint n, width; };
// RUN: --dump divergence
// Each hint overrides a cost model.
void main() {
    uint x = gl_GlobalInvocationID.x;
    [[dont_unroll]] for (uint i = 0; i < 2; i++)
        x = bitfieldReverse(x) + i;
    [[dont_unroll]] for (uint i = 0; i < n; i++)
        x = bitCount(x) + i;
    [[dont_flatten]] if (x > 5)
        x = findLSB(x);
    [[unroll]] for (uint i = 0; i < 300; i++)
        x = x * x + i;
    b[0] = x;
}
// CHECK:     loop
// CHECK:     bit_reverse
// CHECK-NOT: bit_reverse
// CHECK:     loop
// CHECK:     bit_count
// CHECK-NOT: bit_count
// CHECK:     continue
// CHECK:     if
// CHECK-NEXT: trailing_zeros
// CHECK-NOT: loop
// CHECK:     iadd {{.*}}, 299
