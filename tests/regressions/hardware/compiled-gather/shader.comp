#version 450
layout(local_size_x = 1) in;
layout(binding = 0) uniform usampler2D integers;
layout(binding = 1) uniform sampler2D floats;
layout(binding = 2) uniform isampler2DArray layers;
layout(binding = 3) uniform usamplerCube cube;
layout(binding = 4) uniform usampler2D mirrored;
layout(binding = 5) buffer Result { uvec4 result[]; };

void main() {
    result[0] = textureGather(integers, vec2(0.4, 0.4));
    result[1] = textureGather(integers, vec2(0.5, 0.5)); // the center of a texel
    result[2] = textureGatherOffset(integers, vec2(0.4, 0.4), ivec2(1, 0));
    result[3] = uvec4(textureGather(floats, vec2(0.4, 0.4)));
    result[4] = uvec4(textureGather(layers, vec3(0.4, 0.4, 1)));
    result[5] = textureGather(cube, vec3(-0.1, 0.1, 1));
    result[6] = textureGather(mirrored, vec2(-0.4, 0.4));
}
