#version 450
layout(local_size_x = 128) in;
layout(binding = 0) buffer Items { uint items[]; };
layout(push_constant) uniform Settings { uint scale; };
shared uint tile[128];

void main() {
    uint index = gl_LocalInvocationID.x;
    tile[index] = items[gl_GlobalInvocationID.x];
    barrier();
    items[gl_GlobalInvocationID.x] = scale * (tile[127 - index] + 2 * index - 127);
}
