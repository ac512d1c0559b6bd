#version 330 core
// A wavy sheet of 640 by 360 squares, with one strip for each row.
out vec4 tint;

void main() {
    vec2 at = vec2(gl_VertexID / 2, gl_InstanceID + gl_VertexID % 2) / vec2(640, 360);
    float height = sin(40 * at.x) * cos(25 * at.y);
    gl_Position = vec4(2 * at - 1 + 0.004 * height, 0.5 * height, 1);
    tint = vec4(at, 0.5 + 0.5 * height, 1);
}
