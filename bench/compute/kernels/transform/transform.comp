#version 450
// Streams of four-component vectors, 8 MB in all.
layout(local_size_x = 256) in;
layout(binding = 0) readonly buffer From { uvec4 from[]; };
layout(binding = 1) buffer To { uvec4 to[]; };
void main() {
    uvec4 v = from[gl_GlobalInvocationID.x];
    to[gl_GlobalInvocationID.x] = v.x * uvec4(3, 5, 7, 9) + v.yzwx + (v.wzyx >> 3);
}
