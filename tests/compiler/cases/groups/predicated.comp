#version 450
// RUN: --target cypress --dump select
// A short `if` stays in its clause, with a predicate on what has an effect. One with a buffer store takes the stack.
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint data[]; };
shared uint tile[64];
void main() {
    uint i = gl_LocalInvocationID.x, x = data[i];
    if (x > 5) {
        tile[i] = x;
        x = x * x + 1;
    } else {
        tile[i] = 0;
    }
    if (x < 9)
        data[i] = tile[i];
}
// CHECK-NOT:  {{^}}if
// CHECK:      LDS_WRITE {{.*}} when [[C:%[0-9]+]]
// CHECK:      LDS_WRITE {{.*}} unless [[C]]
// CHECK:      ADD_INT {{.*}} when [[C]] keeping
// CHECK:      PRED_SETGT_UINT _, 9,
// CHECK-NEXT: {{^}}if
// CHECK:      store STORE_RAW
