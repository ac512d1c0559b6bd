#version 450
// RUN: --target cypress
// A loop that tests at its bottom is one clause, and the lanes whose predicate fails leave it.
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint data[]; };
void main() {
    uint i = gl_LocalInvocationID.x, x = data[i];
    do {
        x = x * 5 + 1;
    } while (x > 1000);
    data[i] = x;
}
// CHECK:      LOOP_START_DX10
// CHECK-NOT:  {{PUSH|JUMP}}
// CHECK:      ALU_BREAK
// CHECK:      PRED_SETGT_UINT {{.*}}, 1000 update_exec
// CHECK-NEXT: LOOP_END
