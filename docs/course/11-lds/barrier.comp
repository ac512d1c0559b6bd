#version 450
// A workgroup's four waves take turns, and
// share LDS. At a barrier, each waits until
// all have stored their part.
layout(local_size_x = 256) in;
buffer Items { uint items[]; };
shared uint staged[256];

void main() {
    uint id = gl_LocalInvocationID.x;
    uint base = gl_WorkGroupID.x * 256;
    staged[id] = items[base + id];
    barrier();
    uint mirrored = staged[255 - id];
    items[base + id] = mirrored;
}
