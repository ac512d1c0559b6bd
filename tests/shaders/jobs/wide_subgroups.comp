#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
#extension GL_EXT_shader_subgroup_extended_types_int16 : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Results { double sum; uint64_t before; int64_t least; int first; double moved; bool same; };

void main() {
    uint i = gl_LocalInvocationIndex;
    if (i % 2 == 0)
        return;
    double total = subgroupAdd(1e12lf + i);
    uint64_t counted = subgroupExclusiveAdd(0xffffffffUL + i);
    int64_t lowest = subgroupInclusiveMin(-(int64_t(i) << 40));
    int16_t highest = subgroupExclusiveMax(int16_t(i));
    double other = subgroupShuffle(0.1lf * i, 64 - i);
    bool equal = subgroupAllEqual(uint64_t(i) << 32);
    if (i == 1)
        first = highest;
    if (i == 63)
        sum = total, before = counted, least = lowest, moved = other, same = equal;
}
