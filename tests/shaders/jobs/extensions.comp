#version 450
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_null_initializer : require
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x = 70) in;
layout(binding = 0) buffer Sums { float sum; uint count; };
layout(binding = 1) buffer Part { float weight; } parts[];
shared uint counts[100] = {};

void main() {
    uint i = gl_LocalInvocationIndex;
    atomicAdd(sum, parts[nonuniformEXT(i % 2)].weight);
    atomicAdd(counts[99], 1);
    barrier();
    if (i == 0)
        count = counts[99] + counts[71];
}
