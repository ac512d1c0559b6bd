#version 450
// 64-bit integers.
#extension GL_ARB_gpu_shader_int64 : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer States { uint64_t states[]; };
layout(push_constant) uniform Constants { uint steps; };
void main() {
    uint64_t z = states[gl_GlobalInvocationID.x];
    for (uint i = 0; i < steps; i++) {
        z += 0x9e3779b97f4a7c15UL;
        z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9UL;
        z = (z ^ z >> 27) * 0x94d049bb133111ebUL;
        z ^= z >> 31;
    }
    states[gl_GlobalInvocationID.x] = z;
}
