#version 330 core
// Adds a blurred copy of the first pass to itself, and brings the sum into the range of a screen.
uniform sampler2D scene;
uniform vec2 resolution;
out vec4 colour;

void main() {
    vec3 sum = texelFetch(scene, ivec2(gl_FragCoord.xy), 0).rgb;
    for (int y = -4; y <= 4; y++)
        for (int x = -4; x <= 4; x++) {
            vec2 place = (gl_FragCoord.xy + 2.5 * vec2(x, y)) / resolution;
            sum += 0.05 * exp(-0.15 * float(x * x + y * y)) * textureLod(scene, place, 0.0).rgb;
        }
    colour = vec4(1.0 - exp(-sum), 1);
}
