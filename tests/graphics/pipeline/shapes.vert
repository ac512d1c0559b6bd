#version 430 core
// Scattered vertices, some of them behind the eye and far outside the view.
in vec2 corner;
in vec4 tint;
in vec2 shift;
uniform float spread;
uniform float cut;

out vec4 smooth_colour;

flat out int number;

void main() {
    float n = float(gl_VertexID);
    float w = 1.0 + spread * sin(2.3 * n);
    gl_Position = vec4((corner + shift) * (1.0 + 3.0 * spread * cos(n) * cos(n)), spread * cos(1.7 * n), w);
    gl_ClipDistance[0] = 1.1 - cut * (corner.x + 0.5 * corner.y);
    gl_PointSize = 4.0 + n;
    smooth_colour = tint;
    number = gl_VertexID + 16 * gl_InstanceID;
}
