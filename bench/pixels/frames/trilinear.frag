#version 330 core
uniform sampler2D bricks;
in vec2 uv;
out vec4 colour;

void main() { colour = texture(bricks, 2 * uv); }
