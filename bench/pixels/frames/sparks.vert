#version 330 core
out vec3 tint;

void main() {
    float n = float(gl_VertexID);
    gl_Position = vec4(vec2(gl_VertexID * ivec2(773, 467) % 1021) / 540 - 0.945, 0, 1);
    gl_PointSize = 6 + gl_VertexID % 13;
    tint = 0.4 * fract(n * vec3(0.3125, 0.46875, 0.734375));
}
