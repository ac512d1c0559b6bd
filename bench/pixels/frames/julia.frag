#version 330 core
uniform vec2 resolution;
out vec4 colour;

void main() {
    vec2 z = 1.1 * (2 * gl_FragCoord.xy - resolution) / resolution.y;
    int trips = 0;
    for (; trips < 64 && dot(z, z) < 4; ++trips)
        z = vec2(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + vec2(-0.8, 0.156);
    colour = vec4(vec3(1, 0.7, 0.4) * trips / 64, 1);
}
