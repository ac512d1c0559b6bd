#version 450
layout(local_size_x = 256) in;
buffer Items { uint items[]; };
shared uint staged[256];

void main() {
    uint id = gl_LocalInvocationID.x;
    staged[id] = items[id];
    items[id] = staged[255 - id];
}
