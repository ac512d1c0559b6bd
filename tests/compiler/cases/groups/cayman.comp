#version 450
// RUN: --target cayman
// With no trans slot, a root takes three slots and an integer multiply four. An `if` inside two loops pushes by itself.
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint data[]; };
void main() {
    uint i = gl_LocalInvocationID.x;
    for (uint a = 0; a < data[0]; a++)
        for (uint b = 0; b < data[1]; b++)
            if (data[b] > a)
                data[i] = floatBitsToUint(sqrt(uintBitsToFloat(data[i] * data[b])));
}
// CHECK:      LOOP_START_DX10
// CHECK:      LOOP_START_DX10
// CHECK-NOT:  ALU_PUSH_BEFORE
// CHECK:      {{^ *}}PUSH
// CHECK:      {{^ *}}ALU{{$}}
// CHECK:      x: MULLO_INT
// CHECK-NEXT: y: MULLO_INT
// CHECK-NEXT: z: MULLO_INT
// CHECK-NEXT: w: MULLO_INT
// CHECK:      x: SQRT_IEEE
// CHECK-NEXT: y: SQRT_IEEE
// CHECK-NEXT: z: SQRT_IEEE
// CHECK:      STORE_DWORD
// CHECK:      CF_END
