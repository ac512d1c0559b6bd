#version 450
// A search: the nearest of many centres to each point, with three words to a point.
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Points { int points[]; };
layout(binding = 1) readonly buffer Centres { int centres[]; };
layout(binding = 2) buffer Choices { uint choices[]; };
layout(push_constant) uniform Params { uint count; };
void main() {
    uint i = gl_GlobalInvocationID.x, choice = 0;
    int x = points[3 * i] >> 20, y = points[3 * i + 1] >> 20, z = points[3 * i + 2] >> 20, least = 0x7fffffff;
    for (uint k = 0; k < count; k++) {
        int dx = (centres[3 * k] >> 20) - x, dy = (centres[3 * k + 1] >> 20) - y, dz = (centres[3 * k + 2] >> 20) - z;
        int distance = dx * dx + dy * dy + dz * dz;
        if (distance < least) {
            least = distance;
            choice = k;
        }
    }
    choices[i] = choice;
}
