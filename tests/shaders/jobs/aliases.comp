#version 450
// The job gives both blocks one buffer, so each trip reads what the last one wrote.
layout(local_size_x = 4) in;
layout(binding = 0) buffer To { uint to[]; };
layout(binding = 1) buffer From { uint from[]; };
layout(push_constant) uniform Params { uint trips; };
void main() {
    for (uint i = 0; i < trips; i++)
        to[gl_LocalInvocationID.x] = from[gl_LocalInvocationID.x] + 1;
}
