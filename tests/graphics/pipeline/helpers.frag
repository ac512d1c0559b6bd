#version 450 core
// Stores and atomics between derivatives, in loops and after a discard. A helper lane that stored would be counted.
layout(r32ui) uniform uimage2D counts;
uniform float trips;
in vec2 uv;
out vec4 colour;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec2 value = uv * uv;
    for (float trip = 0.0; trip < trips; trip++) {
        imageAtomicAdd(counts, pixel, 1u);
        value = value * 1.5 + 4.0 * vec2(dFdxFine(value.y), dFdyFine(value.x));
    }
    if ((pixel.x * 3 + pixel.y) % 7 == 0)
        discard;
    if (pixel.y / 2 % 3 == 0) {
        value += 8.0 * dFdxFine(value.yx);
        imageAtomicAdd(counts, pixel, gl_HelperInvocation ? 1000u : 100u);
    }
    colour = vec4(value, 20.0 * dFdyFine(uv));
    gl_FragDepth = 0.5 + 0.4 * uv.x * gl_FragCoord.z;
}
