#version 450
// Barriers: a prefix sum in shared memory.
layout(local_size_x = 256) in;
layout(binding = 0) readonly buffer Terms { uint terms[]; };
layout(binding = 1) writeonly buffer Sums { uint sums[]; };
shared uint partial[256];
void main() {
    uint own = gl_LocalInvocationID.x, sum = terms[gl_GlobalInvocationID.x];
    for (uint step = 1; step < 256; step *= 2) {
        partial[own] = sum;
        barrier();
        if (own >= step)
            sum += partial[own - step];
        barrier();
    }
    sums[gl_GlobalInvocationID.x] = sum;
}
