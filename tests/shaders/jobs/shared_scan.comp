#version 450
// A prefix sum of ones by the largest workgroup, in all of shared memory.
layout(local_size_x = 1024) in;

layout(binding = 0) buffer Results { uint results[]; };
shared uvec4 sums[2][1024];

void main() {
    uint lane = gl_LocalInvocationID.x, side = 0;
    sums[0][lane] = uvec4(1, 2, 3, 4);
    for (uint reach = 1; reach < 1024; reach *= 2) {
        barrier();
        uvec4 sum = sums[side][lane];
        if (lane >= reach)
            sum += sums[side][lane - reach];
        side ^= 1;
        sums[side][lane] = sum;
    }
    barrier();
    uvec4 mirrored = sums[side][1023 - lane];
    results[gl_WorkGroupID.x * 1024 + 1023 - lane] = mirrored.x + mirrored.y + mirrored.z + mirrored.w + gl_WorkGroupID.x * 10240;
}
