#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint data[]; };
layout(push_constant) uniform Params { uint n; };
// RUN: --prefix SI
// A break that hands nothing over is one instruction.
void main() {
    uint x = data[gl_LocalInvocationID.x];
    do
        x = x * 5 + 1;
    while (x % 8 != 0);
    data[gl_LocalInvocationID.x] = x;
}
// SI:      [[LOOP:loop[0-9]+]]:
// SI:      v_cmp_eq_u32 vcc
// SI-NEXT: s_andn2_b64 exec, exec, vcc
// SI-NEXT: s_cbranch_execnz [[LOOP]]
