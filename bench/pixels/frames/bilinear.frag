#version 330 core
uniform sampler2D bricks;
uniform vec2 resolution;
out vec4 colour;

void main() { colour = texture(bricks, mat2(9, 2, -2, 9) * gl_FragCoord.xy / resolution.y); }
