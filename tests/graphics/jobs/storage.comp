#version 450
layout(local_size_x = 4, local_size_y = 2) in;
layout(binding = 0, rgba8) uniform readonly image2D source;
layout(binding = 1, rg16i) uniform writeonly iimage2DArray layers;
layout(binding = 2, r32ui) uniform uimage1D counts;
layout(binding = 3, r32i) uniform iimage3D volume;

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    ivec4 codes = ivec4(round(255 * imageLoad(source, at))); // zeros outside the image
    imageStore(layers, ivec3(at.x, 0, at.y), ivec4(codes.x, -200 * codes.w, 0, 0));
    imageAtomicAdd(counts, at.x % 2, uint(imageSize(layers).z));
    if (at == ivec2(0))
        imageAtomicMin(volume, ivec3(0, 0, 1), imageAtomicCompSwap(volume, ivec3(0), 5, 6) - 8);
}
