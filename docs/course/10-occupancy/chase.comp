#version 450
layout(local_size_x = 64) in;
readonly buffer Links { uint next[]; };
buffer Ends { uint ends[]; };

// Only the start of this is used.
shared uint spare[SPARE_KB * 256];

void main() {
    uint lane = gl_LocalInvocationID.x;
    uint place = gl_GlobalInvocationID.x;
    spare[lane] = place;
    barrier();
    for (int hop = 0; hop < 8; hop++)
        place = next[place];
    ends[spare[63 - lane]] = place;
}
