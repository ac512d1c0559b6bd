#version 330 core
out vec2 uv;

void main() {
    uv = vec2(gl_VertexID % 2 * 600 - 300, gl_VertexID / 2 * 300);
    float depth = 1 + 0.1 * uv.y;
    gl_Position = vec4(0.11 * uv.x, 1.1 * depth - 2.1, 0, depth);
}
