#version 330 core
// One point for each instance, along a spiral.
out vec3 tint;

void main() {
    float n = float(gl_InstanceID);
    gl_Position = vec4(0.085 * sqrt(n) * vec2(0.75 * cos(2.4 * n), sin(2.4 * n)), 0, 1);
    gl_PointSize = 3.0 + 0.06 * n;
    tint = 4.0 * pow(0.5 + 0.5 * cos(0.05 * n + vec3(0, 1.2, 2.6)), vec3(2));
}
