#version 330 core
uniform sampler2D scene;
uniform sampler2D bricks;
uniform vec2 resolution;
out vec4 colour;

void main() {
    vec2 uv = gl_FragCoord.xy / resolution;
    vec2 bump = texture(bricks, 7 * uv).rg;
    colour = texture(scene, texture(scene, uv).gr + 0.3 * bump);
}
