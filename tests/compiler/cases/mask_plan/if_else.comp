#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint data[]; };
layout(push_constant) uniform Params { uint n; };
// RUN: --dump mask-plan --prefix PLAN
// RUN: --prefix SI
// RUN: --without mask-plan --prefix WITHOUT
// The two arms' masks join to the mask before, so EXEC is simply restored.
void main() {
    uint i = gl_LocalInvocationID.x;
    if (i < n)
        data[i] = 1;
    else
        data[i + 64] = 2;
    data[i + 128] = 3;
}
// PLAN:      m1 = all and [[C:%[0-9]+]]
// PLAN-NEXT: m2 = all and not [[C]]
// PLAN:      if [[C]] {{.*}} masked: then m1, else m2; afterwards all
// PLAN:      store_buffer {{.*}} under m1
// PLAN:      store_buffer {{.*}} under m2
// PLAN:      store_buffer {{.*}} under all

// SI:      s_and_saveexec_b64 [[SAVED:s\[[0-9:]+\]]], [[C:[^ ]+]]
// SI-NEXT: s_cbranch_execz
// SI:      buffer_store_dword
// SI:      s_andn2_b64 exec, [[SAVED]], [[C]]
// SI-NEXT: s_cbranch_execz
// SI:      buffer_store_dword
// SI:      s_mov_b64 exec, [[SAVED]]
// SI:      buffer_store_dword

// WITHOUT-NOT: saveexec
// WITHOUT:     s_cbranch_scc0
