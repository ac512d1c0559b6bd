#version 400 core
// A floor of 8 by 16 squares, made from the vertex's number alone.
out vec2 uv;

void main() {
    const ivec2 corners[6] = ivec2[](ivec2(0, 0), ivec2(1, 0), ivec2(0, 1), ivec2(0, 1), ivec2(1, 0), ivec2(1, 1));
    int square = gl_VertexID / 6;
    uv = vec2(ivec2(square % 8, square / 8) + corners[gl_VertexID % 6]);
    float depth = 1.0 + 0.6 * uv.y;
    gl_Position = vec4(0.8 * (uv.x - 4.0), 1.1 * depth - 2.1, 0, depth);
}
