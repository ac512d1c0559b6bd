#version 450
// RUN: --target r600 --prefix R600
// RUN: --target rv770 --prefix R700
// Inputs are in GPRs from the start, buffers have clauses of their own, and each chip has its way to load AR.
layout(location = 0) in vec4 uv;
layout(location = 1) flat in int which;
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform sampler2D map;
layout(binding = 1) uniform Table { vec4 rows[100]; };
void main() {
    float picks[6] = float[](uv.x, uv.y, uv.z, uv.w, uv.x * uv.y, uv.z * uv.w);
    colour = texture(map, uv.xy) * rows[which] + picks[which];
}
// R600-NOT: INTERP
// R600-DAG: VTX
// R600-DAG: TEX
// R600-DAG: t: MOVA_GPR_INT _.x, R1.x
// R700-NOT: INTERP
// R700-DAG: VTX
// R700-DAG: TEX
// R700-DAG: x: MOVA_INT _.x, R1.x
