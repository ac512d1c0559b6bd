#version 450
// RUN: --prefix SI
// Constants come through the scalar cache in the widest loads: at an immediate offset, at one too large for that, or
// at a uniform one. An offset for each lane needs a buffer load, and so does memory that the shader writes.
layout(local_size_x = 64) in;
layout(binding = 0) uniform Table { mat4 near; vec4 padding[100]; vec2 far; vec4 rows[8]; };
layout(binding = 1) buffer Data { vec4 data[]; };
layout(push_constant) uniform Params { vec4 a, b; };
void main() {
    uint i = gl_LocalInvocationID.x;
    data[i] = near * (a * b) + far.xyxy + rows[gl_WorkGroupID.x & 7] + rows[i & 7] + data[64];
}
// SI-DAG: s_buffer_load_dwordx16 s[{{[0-9:]+}}], s[{{[0-9:]+}}], 0x0
// SI-DAG: s_load_dwordx8 s[{{[0-9:]+}}], s[2:3], 0x0
// SI-DAG: s_movk_i32 [[FAR:s[0-9]+]], 1664
// SI-DAG: s_buffer_load_dwordx2 s[{{[0-9:]+}}], s[{{[0-9:]+}}], [[FAR]]
// SI-DAG: s_buffer_load_dwordx4 s[{{[0-9:]+}}], s[{{[0-9:]+}}], s{{[0-9]+}}
// SI-DAG: buffer_load_dwordx4 v[{{[0-9:]+}}], v{{[0-9]+}}, s[{{[0-9:]+}}], 0 offen offset:1680
// SI-DAG: buffer_load_dwordx4 v[{{[0-9:]+}}], off, s[{{[0-9:]+}}], 0 offset:1024
// SI:     buffer_store_dwordx4
