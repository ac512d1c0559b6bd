#version 330 core
in vec3 tint;
out vec4 colour;

void main() { colour = vec4(tint * smoothstep(0.5, 0.2, length(gl_PointCoord - 0.5)), 1); }
