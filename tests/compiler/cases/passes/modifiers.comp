#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { vec4 data[]; };
layout(binding = 1) buffer Results { vec4 results[]; };
// RUN: --prefix SI
// Clamping and halving cost nothing, but `precise` keeps its multiplication.
void main() {
    vec4 v = data[gl_LocalInvocationID.x];
    precise float exact = (v.x - v.w) * 0.5;
    results[gl_LocalInvocationID.x] = vec4(clamp(v.x * v.y, 0.0, 1.0), (v.z + v.w) * 0.5, max(max(v.x, v.y), v.z), exact);
}
// SI-DAG: v_mul_f32{{.*}} clamp
// SI-DAG: v_add_f32{{.*}} div:2
// SI-DAG: v_max3_f32
// SI-DAG: v_mul_f32 v{{[0-9]+}}, 0.5,
