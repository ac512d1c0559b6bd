#version 450
layout(local_size_x = 64) in;
readonly buffer Rows { uint rows[]; };
buffer Sums { uint sums[]; };

// Follows 32 links, and adds up what it finds.
void main() {
    uint place = gl_GlobalInvocationID.x;
    uint sum = 0;
    for (int hop = 0; hop < 32; hop++) {
        place = rows[place];
        sum += place;
    }
    sums[gl_GlobalInvocationID.x] = sum;
}
