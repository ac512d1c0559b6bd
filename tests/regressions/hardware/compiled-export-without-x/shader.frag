#version 450
layout(location = 0) out vec4 color;

void main() { color.gba = vec3(0.25, 0.5, 1); }
