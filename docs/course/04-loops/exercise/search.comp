#version 450
layout(local_size_x = 64) in;
buffer Items { uint items[]; };

uint costly(uint x) {
    for (int round = 0; round < 16; round++)
        x = (x ^ (x >> 15)) * 0x2c1b3c6du;
    return x;
}

// Finds the item's square root, rounded up,
// and stores a hash of that.
void main() {
    uint lane = gl_LocalInvocationID.x;
    uint item = items[lane];
    for (uint root = 0; ; root++) {
        if (root * root >= item) {
            items[lane] = costly(root);
            break;
        }
    }
}
