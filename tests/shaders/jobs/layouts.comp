#version 450
// Reads blocks whose every dword holds its own index, so each result shows where a member lies.
layout(local_size_x = 2) in;

struct Inner { float a; vec2 b; };
#define MEMBERS float first; vec3 v; float list[2]; mat2 columns; layout(row_major) mat2x3 rows; Inner inner[2];
layout(binding = 0, std140) uniform Wide { MEMBERS } wide;
layout(binding = 1, std430) readonly buffer Narrow { MEMBERS } narrow;
layout(binding = 2) buffer Results { float results[]; };

uint next = gl_LocalInvocationID.x * 16;

void put(float x) { results[next++] = x; }
void put(vec3 x) { put(x.x), put(x.y), put(x.z); }

#define READ(block) \
    put(block.v[lane + 1]); \
    put(block.list[lane]); \
    put(block.columns[lane].y); \
    put(block.rows[lane]); \
    put(block.inner[lane].b.y); \
    put((block.rows * vec2(1, 100)).z);

void main() {
    uint lane = gl_LocalInvocationID.x;
    READ(wide)
    READ(narrow)
}
