#version 450
layout(location = 0) in vec4 uv;
layout(location = 1) flat in float scale;
layout(location = 0) out vec4 colour;
// RUN: --target cypress --prefix R600
// LLVM cannot emit these. The forms are those of Mesa's r600 driver: all four slots, j in x and z and i in y and w, the
// bank swizzle VEC_210, and modifier 1 for a fine gradient.
void main() { colour = vec4(dFdxFine(uv.x), dFdyCoarse(uv.y), uv.z * scale, uv.w); }
// R600:      x: INTERP_XY R{{[0-9]+}}.x, R0.y, PARAM[0].x VEC_210
// R600-NEXT: y: INTERP_XY R{{[0-9]+}}.y, R0.x, PARAM[0].y VEC_210
// R600-NEXT: z: INTERP_XY _.z, R0.y, PARAM[0].z VEC_210
// R600-NEXT: w: INTERP_XY _.w, R0.x, PARAM[0].w VEC_210
// R600-NEXT: x: INTERP_ZW _.x, R0.y, PARAM[0].x VEC_210
// R600:      w: INTERP_ZW R{{[0-9]+}}.w, R0.x, PARAM[0].w VEC_210
// R600:      INTERP_LOAD_P0 {{.*}} PARAM[1].x
// R600:      GET_GRADIENTS_H {{.*}} inst_mod:1
// R600:      GET_GRADIENTS_V {{.*}} resource:0{{$}}
