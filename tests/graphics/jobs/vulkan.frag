#version 450
layout(location = 3) in vec2 named_otherwise;
layout(location = 1) flat in int vertex;
layout(set = 1, binding = 2) uniform texture2D pattern;
layout(set = 1, binding = 3) uniform sampler how;
layout(location = 0) out vec4 colour;

void main() {
    float texel = texture(sampler2D(pattern, how), vec2(1.25, 0.5)).x;
    colour = vec4(named_otherwise.y, gl_FragCoord.z, vertex + texel, gl_FrontFacing);
}
