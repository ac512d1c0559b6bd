#version 450
// RUN: --target cypress
// A conditional move compares with zero itself, and step() is one instruction. A z alone takes two slots.
layout(location = 0) in vec3 v;
layout(location = 0) out vec4 colour;
void main() { colour = vec4(v.x < 0.0 ? v.y : v.z, floatBitsToInt(v.y) < 0 ? v.x : v.z, v.z > v.x ? 1.0 : 0.0, 1.0); }
// CHECK-DAG: z: INTERP_Z R
// CHECK-DAG: CNDGT R{{[0-9]+}}.x, -
// CHECK-DAG: CNDGE_INT
// CHECK-DAG: SETGT R
