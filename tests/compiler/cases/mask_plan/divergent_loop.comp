#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint data[]; };
layout(push_constant) uniform Params { uint n; };
// RUN: --without rotate-loops --dump mask-plan --prefix PLAN
// RUN: --without rotate-loops --dump divergence --prefix DIVERGENCE
// RUN: --without rotate-loops --prefix SI
// The counter is uniform inside the loop and divergent after it.
void main() {
    uint x = data[gl_LocalInvocationID.x], trips = 0;
    for (; x > 1; trips++)
        x >>= 1;
    data[gl_LocalInvocationID.x] = trips;
}
// PLAN:      m1 = all at first, then m3 used by m2, m3
// PLAN-NEXT: m2 = m1 and [[C:%[0-9]+]]
// PLAN-NEXT: m3 = m1 and not [[C]] used by m1
// PLAN:      loop {{.*}} masked: trips run under m1; afterwards all
// PLAN:      break {{.*}} m2 leaves

// DIVERGENCE: loop %x{{.*}}, %trips{{.*}} parameters: divergent, uniform; results: divergent

// SI:      s_mov_b64 [[SAVED:s\[[0-9:]+\]]], exec
// SI:      v_mov_b32 v{{[0-9]+}}, [[TRIPS:s[0-9]+]]
// SI:      s_cbranch_execz
// SI:      s_add_i32 [[TRIPS]], [[TRIPS]], 1
// SI:      s_mov_b64 exec, [[SAVED]]
