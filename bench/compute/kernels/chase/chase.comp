#version 450
// Gathers: each lane follows its own chain of random links.
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Links { uint links[]; };
layout(binding = 1) buffer Ends { uint ends[]; };
layout(push_constant) uniform Params { uint steps; };
void main() {
    uint at = gl_GlobalInvocationID.x, sum = 0;
    for (uint i = 0; i < steps; i++) {
        at = links[(at + i) & 0xffff];
        sum += at;
    }
    ends[gl_GlobalInvocationID.x] = sum;
}
