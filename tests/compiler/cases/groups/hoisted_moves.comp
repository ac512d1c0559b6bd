#version 450
// RUN: --target cypress
// The count is set to 0 before the `if`, which then needs no ELSE. The loop's own move is made before its test.
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint data[]; };
void main() {
    uint i = gl_LocalInvocationID.x, a = data[i], b = 1, count = 0;
    for (; a > 1000; count++) {
        uint next = a * 5 + b;
        b = a;
        a = next;
    }
    data[i] = count;
}
// CHECK-NOT:  ELSE
// CHECK:      ALU_BREAK
// CHECK:      PRED_SET{{.*}} update_exec
// CHECK-NOT:  ALU
// CHECK:      LOOP_END
// CHECK-NOT:  ELSE
