#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint b[]; };
layout(push_constant) uniform Params { uint n, width; };
// RUN: --prefix SI
// RUN: --without group-trips --dump sink --prefix IR
// The address is stepped, four trips' loads start together, and each loop has one branch, at its bottom.
void main() {
    uint column = gl_GlobalInvocationID.x, sum = 0;
    for (uint row = 0; row < n; row++)
        sum += a[row * width + column] ^ a[column];
    b[column] = sum;
}
// IR:      load_buffer
// IR:      loop {{.*}} {
// IR-NEXT: load_buffer
// IR-NOT:  imul
// IR-NOT:  load_buffer
// IR:      break
// IR-NEXT: }
// IR-NEXT: continue

// SI:         [[LOOP:loop[0-9]+]]:
// SI-NOT:     s_waitcnt
// SI:         buffer_load_dword
// SI-NOT:     s_waitcnt
// SI:         buffer_load_dword
// SI-NOT:     s_waitcnt
// SI:         buffer_load_dword
// SI-NOT:     s_waitcnt
// SI:         buffer_load_dword
// SI-NOT:     s_{{c?}}branch
// SI:         s_cbranch_scc{{.}} [[LOOP]]
