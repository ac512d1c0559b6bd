#version 450
// Specialisation constants, with and without a value from the job, and push constants.
layout(local_size_x_id = 0) in;

layout(constant_id = 1) const int count = 2;
layout(constant_id = 2) const float scale = 1.0;
layout(constant_id = 3) const bool reversed = false;
layout(constant_id = 4) const uint untouched = 1000;
const ivec2 derived = ivec2(count * 3 / 2, reversed ? -count : count).yx + 1;

struct Term { int index; float weight; };
layout(push_constant) uniform Push { mat2 turn; Term terms[3]; bool negate; };
layout(binding = 0) buffer Results { float results[]; };

void main() {
    uint lane = gl_LocalInvocationID.x;
    int squares[count + 1];
    for (int i = 0; i < squares.length(); i++)
        squares[i] = i * i;
    if (count > 100)
        squares[count * 2] = 0;
    if (count != 5)
        squares[0] = 64 / (count - 5); // the job makes this a division by zero
    Term term = terms[reversed ? gl_WorkGroupSize.x - 1 - lane : lane];
    results[lane] = squares[term.index] * term.weight * scale * (negate ? -1.0 : 1.0);
    results[lane + 3] = vec3(derived, (turn * vec2(untouched, 1)).y)[lane];
}
