#version 330 core
uniform sampler2D scene;
uniform vec2 resolution;
out vec4 colour;

void main() {
    vec4 sum = texelFetch(scene, ivec2(gl_FragCoord.xy), 0);
    for (int n = 0; n < 4; ++n)
        sum += texture(scene, (gl_FragCoord.xy + 2.6 * (vec2(n % 2, n / 2) - 0.5)) / resolution);
    colour = sum / 5;
}
