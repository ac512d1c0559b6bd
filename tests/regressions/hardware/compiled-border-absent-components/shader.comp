#version 450
layout(local_size_x = 1) in;
layout(binding = 0) uniform sampler2D white;
layout(binding = 1) uniform sampler2D transparent;
layout(binding = 2) buffer Result { vec4 result[]; };

void main() {
    result[0] = texture(white, vec2(2));
    result[1] = texture(transparent, vec2(2));
}
