#version 450 core
out vec2 uv;

void main() {
    float n = float(gl_VertexID);
    uv = 0.9 * vec2(sin(1.9 * n), cos(1.3 * n));
    gl_Position = vec4(uv, 0.5 * sin(n), 1);
}
