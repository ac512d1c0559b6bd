#version 450
// Strides: rows go into shared memory, and columns come out.
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) readonly buffer From { uint from[]; };
layout(binding = 1) buffer To { uint to[]; };
layout(push_constant) uniform Params { uint size; };
shared uint tile[16][17];
void main() {
    uint x = gl_LocalInvocationID.x, y = gl_LocalInvocationID.y, left = gl_WorkGroupID.x * 16, top = gl_WorkGroupID.y * 16;
    tile[y][x] = from[(top + y) * size + left + x];
    barrier();
    to[(left + y) * size + top + x] = tile[x][y];
}
