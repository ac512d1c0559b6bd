#version 450
// Bytes: a Sobel filter.
#extension GL_EXT_shader_8bit_storage : require
layout(local_size_x = 64, local_size_y = 4) in;
layout(binding = 0) readonly buffer Image { uint8_t image[]; };
layout(binding = 1) writeonly buffer Sizes { uint8_t sizes[]; };
layout(push_constant) uniform Constants { uint width; };
int pixel(uint at) { return int(uint(image[at])); }
void main() {
    uint top = gl_GlobalInvocationID.y * width + gl_GlobalInvocationID.x, middle = top + width, bottom = middle + width;
    int across = pixel(top + 2) + 2 * pixel(middle + 2) + pixel(bottom + 2) - pixel(top) - 2 * pixel(middle) - pixel(bottom);
    int down = pixel(bottom) + 2 * pixel(bottom + 1) + pixel(bottom + 2) - pixel(top) - 2 * pixel(top + 1) - pixel(top + 2);
    sizes[top] = uint8_t(min(uint(abs(across) + abs(down)), 255u));
}
