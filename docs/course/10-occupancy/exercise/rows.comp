#version 450
layout(local_size_x = 64) in;
readonly buffer Rows { uint rows[]; };
buffer Sums { uint sums[]; };
shared uint kept[32][64];

// Follows 32 links, and adds up what it finds.
void main() {
    uint lane = gl_LocalInvocationID.x;
    uint place = gl_GlobalInvocationID.x;
    for (int hop = 0; hop < 32; hop++) {
        place = rows[place];
        kept[hop][lane] = place;
    }
    uint sum = 0;
    for (int hop = 0; hop < 32; hop++)
        sum += kept[hop][lane];
    sums[gl_GlobalInvocationID.x] = sum;
}
