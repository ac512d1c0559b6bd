#version 330 core
uniform float tilt;
uniform mat4 projection;

in vec3 position;
in vec3 normal;
in vec2 uv;

out vec3 view_position;
out vec3 view_normal;
out vec2 surface_uv;

void main() {
    mat3 turn = mat3(1, 0, 0, 0, cos(tilt), sin(tilt), 0, -sin(tilt), cos(tilt));
    view_position = turn * position - vec3(0, -0.15, 3.6);
    view_normal = turn * normal;
    surface_uv = uv;
    gl_Position = projection * vec4(view_position, 1);
}
