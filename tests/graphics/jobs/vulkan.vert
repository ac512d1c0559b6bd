#version 450
layout(location = 0) in vec3 position;
layout(location = 1) in mat2 turn;
layout(location = 3) out vec2 first;
layout(location = 1) flat out int second;
layout(push_constant) uniform Push { float scale; };

void main() {
    gl_Position = vec4(turn * position.xy, position.z, 1);
    first = scale * position.xy;
    second = gl_VertexIndex;
}
