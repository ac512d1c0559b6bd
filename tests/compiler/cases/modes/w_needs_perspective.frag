#version 450
layout(location = 0) noperspective in float shade;
layout(location = 0) out vec4 color;
// RUN: --prefix SI
// The hardware computes w only if perspective barycentrics are enabled: bit 1, beside linear_centre (5) and w (11).
void main() { color = vec4(shade * gl_FragCoord.w); }
// SI: lanewise.pixel_inputs, 2082
