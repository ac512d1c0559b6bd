#version 330 core
// One turned square for each instance, at a depth that jumps about.
out vec4 tint;

void main() {
    float n = float(gl_InstanceID);
    vec2 corner = vec2(gl_VertexID % 2, gl_VertexID / 2) - 0.5;
    vec2 turned = mat2(cos(n), sin(n), -sin(n), cos(n)) * corner * vec2(0.6, 0.9);
    gl_Position = vec4(turned + 1.6 * fract(n * vec2(0.7549, 0.5698)) - 0.8, fract(0.618 * n) - 0.5, 1);
    tint = vec4(fract(n * vec3(0.31, 0.47, 0.73)), 0.5 + 0.4 * corner.x);
}
