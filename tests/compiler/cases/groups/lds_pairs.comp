#version 450
// RUN: --target cypress
// Neighbours need one address, and any other two reads two. Each group pops what the one before has asked for.
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint data[]; };
shared uint tile[256];
void main() {
    uint i = gl_LocalInvocationID.x;
    tile[2 * i] = data[i];
    tile[2 * i + 1] = i;
    barrier();
    uint j = data[i + 64] & 63, k = data[i + 128] & 63;
    uint near = tile[i], far = tile[i + 16], other = tile[j], last = tile[k];
    data[i] = (near ^ far) + other * last;
}
// CHECK:     LDS_WRITE_REL {{.*}} offset:1
// CHECK:     GROUP_BARRIER
// CHECK-DAG: LDS_READ_REL_RET {{.*}} offset:16
// CHECK-DAG: LDS_READ2_RET
// CHECK-DAG: OQBP
