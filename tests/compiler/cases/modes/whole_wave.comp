#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint data[]; };
// RUN: --prefix SI
// The inactive lanes get the identity, and then all lanes add. The store is back in the branch's own mask.
void main() {
    uint i = gl_LocalInvocationID.x;
    if (data[i] != 0)
        data[i] = subgroupAdd(i);
}
// SI:         s_or_saveexec_b64 [[BEFORE:s\[[0-9:]+\]|vcc]], -1
// SI-COUNT-5: ds_swizzle_b32
// SI:         s_mov_b64 exec, [[BEFORE]]
// SI:         buffer_store_dword
