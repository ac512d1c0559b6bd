#version 450
// Global atomics, at scattered places.
layout(local_size_x = 256) in;
layout(binding = 0) readonly buffer Words { uint words[]; };
layout(binding = 1) buffer Counts { uint counts[]; };
void main() {
    uint word = words[gl_GlobalInvocationID.x];
    for (uint shift = 0; shift < 24; shift += 6)
        atomicAdd(counts[word >> shift & 1023], shift + 1);
}
