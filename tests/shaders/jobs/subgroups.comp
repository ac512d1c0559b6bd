#version 450
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_ARB_shader_ballot : require
// One lane of each of three waves reports what it reads from the others.
layout(local_size_x = 10, local_size_y = 15) in;

layout(binding = 0) buffer Results { uint results[][8]; };

void main() {
    uint index = gl_LocalInvocationIndex, lane = gl_SubgroupInvocationID;
    uvec2 third = subgroupBroadcast(uvec2(index, index * 2), 3);
    uint chosen = readInvocationARB(index, gl_SubgroupID + 10);
    bool odd = subgroupBroadcast(index % 2 == 1, 7);
    // The first active lane is another on each trip.
    uint firsts = 0;
    for (uint i = 0; i <= lane && i < 4; i++)
        firsts = firsts * 10 + readFirstInvocationARB(lane) + 1;
    if (lane >= 5) {
        uint first = subgroupBroadcastFirst(index);
        if (lane == 20)
            results[gl_SubgroupID] = uint[](index, third.x + third.y, chosen, uint(odd), firsts, first,
                                            gl_NumSubgroups, gl_SubgroupSize + gl_SubGroupSizeARB);
    }
}
