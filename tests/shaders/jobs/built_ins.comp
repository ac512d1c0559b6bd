#version 450
// Each invocation writes its place in the grid twice: from its global id, and from its group's id and local index.
layout(local_size_x = 5, local_size_y = 7, local_size_z = 3) in;

layout(binding = 0) buffer ByGlobal { uint by_global[]; };
layout(binding = 1) buffer ByGroup { uint by_group[]; };
layout(binding = 2) buffer Sizes { uvec4 sizes[2]; };

uint flatten(uvec3 id, uvec3 size) { return (id.z * size.y + id.y) * size.x + id.x; }

void main() {
    uvec3 grid = gl_NumWorkGroups * gl_WorkGroupSize;
    by_global[flatten(gl_GlobalInvocationID, grid)] = flatten(gl_WorkGroupID * uvec3(5, 7, 3) + gl_LocalInvocationID, grid);
    uint first = flatten(gl_WorkGroupID, uvec3(2, 3, 4)) * 105;
    by_group[first + gl_LocalInvocationIndex] = first + flatten(gl_LocalInvocationID, uvec3(5, 7, 3));
    uint axis = gl_GlobalInvocationID.x;
    if (axis < 3 && gl_GlobalInvocationID.yz == uvec2(20, 11)) {
        sizes[0][axis] = gl_NumWorkGroups[axis];
        sizes[1][axis] = gl_GlobalInvocationID[axis];
    }
}
