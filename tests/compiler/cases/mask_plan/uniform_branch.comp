#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint data[]; };
layout(push_constant) uniform Params { uint n; };
// RUN: --without rotate-loops --dump mask-plan --prefix PLAN
// RUN: --without rotate-loops --prefix SI
// A uniform condition needs no mask at all.
void main() {
    for (uint k = 0; k < n; k++)
        if (k != gl_WorkGroupID.x)
            data[k * 64 + gl_LocalInvocationID.x] = k;
}
// PLAN-NOT: m1
// PLAN:     loop {{.*}} uniform branch: trips run under all
// PLAN:     store_buffer {{.*}} under all

// SI-NOT: exec
// SI:     s_cmp_ge_u32
// SI-NEXT: s_cbranch_scc1
// SI-NOT: exec
// SI:     s_endpgm
