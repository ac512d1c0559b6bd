#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() { colour = vec4(0.5 + 0.5 * cos(60 * length(uv - 0.5) + vec3(0, 2, 4)), 1); }
