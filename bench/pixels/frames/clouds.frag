#version 330 core
uniform vec2 resolution;
out vec4 colour;

float hash(vec2 cell) {
    uint bits = uint(cell.x) * 0x9e3779b1u ^ uint(cell.y) * 0x85ebca6bu;
    return float((bits ^ bits >> 15) * 0xc2b2ae35u >> 8) / 16777216;
}

float noise(vec2 at) {
    vec2 cell = floor(at), share = smoothstep(0, 1, fract(at));
    return mix(mix(hash(cell), hash(cell + vec2(1, 0)), share.x),
               mix(hash(cell + vec2(0, 1)), hash(cell + 1), share.x), share.y);
}

void main() {
    vec2 at = 4 * gl_FragCoord.xy / resolution.y;
    float density = 0;
    for (float weight = 0.5; weight > 0.02; weight *= 0.5, at = 2.03 * at + 1.7)
        density += weight * noise(at);
    colour = vec4(mix(vec3(0.2, 0.4, 0.8), vec3(1), smoothstep(0.4, 0.8, density)), 1);
}
