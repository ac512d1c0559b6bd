#version 450
layout(local_size_x = 80) in;
layout(binding = 0) readonly buffer Inputs { uint inputs[]; };
layout(binding = 1) buffer Outputs { uint outputs[]; };
layout(binding = 2) buffer Spare { uint spare[]; };
layout(push_constant) uniform Constants { uint k0, k1; };
shared uint tile[80], own[5 * 80];
uint id;
uint v0;
uint v1;
uint v2;
uint v3;
uint v4;
uint v5;
bool b0;
bool b1;
bool b2;
uint a0[6];
uint a1[12];
uint a2[3];
void phase0() {
}
void phase1() {
  switch (v5 & 3u) { case 0u: {
    if (((v0 & 1u) != (v1 & 1u))) {
      a0[id % 5u + 1u] = (uint(int(v4) / (int((k1 + gl_WorkGroupID.x)) & ~2 | 1)) & 0xff00ffu | v0 & 0xff00ff00u);
      v1 += max(max(v1, 7u), (k1 + gl_WorkGroupID.x));
    } else {
      for (uint i0 = 0u; i0 < (v1 & 3u); i0++) {
        { uint t = v0; v0 = v3; v3 = t; }
        v3 += v3;
      }
      return;
    }
    spare[4u * id + v4 % 2u + 2u] = ((uint(int(1981504693u) / 8 + int(v0) / -7) & 0x3ffu) / max((uint(bitCount(3u)) + bitfieldReverse(7u + k0 - k0)) & 63u, 1u));
  } default: {
    for (uint i0 = 0u; i0 < (v0 & 3u); i0++) {
    }
    return;
  } break; case 2u: {
  } }
  { uint at = uint(int(v1) >> (v1 & 31u)) & 7u, key = uint(int(3.0 - abs(float(int(163u & 255u) - 128)) * -float(int((k1 + gl_WorkGroupID.x) & 255u) - 128))); while (at > 0u && a1[at - 1u] > key) at--; v5 += at; }
  v2 += ((uint(int(float(int(189u & 255u) - 128) * 37.0 + float(int((k1 + gl_WorkGroupID.x) & 255u) - 128))) & 0x3ffu) / max(((int(v2) <= int((k1 + gl_WorkGroupID.x))) ? v4 : 1u) & 63u, 1u));
}

void main() {
  id = gl_GlobalInvocationID.x;
  v0 = inputs[0] + 0u;
  v1 = inputs[1] + 1u;
  v2 = inputs[(id + 2u) & 255u] + 2u;
  v3 = inputs[(id + 3u) & 255u] + 3u;
  v4 = inputs[(id + 4u) & 255u] + 4u;
  v5 = inputs[(id + 5u) & 255u] + 5u;
  b0 = (k0 + id * 0u) % 3u == 0u;
  b1 = (k0 + id * 1u) % 3u == 0u;
  b2 = (k0 + id * 2u) % 3u == 0u;
  for (uint i = 0u; i < 6u; i++) a0[i] = id * i;
  for (uint i = 0u; i < 12u; i++) a1[i] = id * i;
  for (uint i = 0u; i < 3u; i++) a2[i] = id * i;
  for (uint i = 0u; i < 4u; i++) own[5u * gl_LocalInvocationIndex + i] = id * i;
  for (uint i = 0u; i < 4u; i++) spare[4u * id + i] = id * i;
  phase0();
  tile[gl_LocalInvocationIndex] = v5;
  barrier();
  v5 += tile[(gl_LocalInvocationIndex + 11u) % 80u];
  barrier();
  phase1();
  tile[gl_LocalInvocationIndex] = v5;
  barrier();
  v5 += tile[(gl_LocalInvocationIndex + 40u) % 80u];
  barrier();
  uint digest = 0u;
  digest = digest * 31u + v0;
  digest = digest * 31u + v1;
  digest = digest * 31u + v2;
  digest = digest * 31u + v3;
  digest = digest * 31u + v4;
  digest = digest * 31u + v5;
  digest = digest * 31u + uint(b0);
  digest = digest * 31u + uint(b1);
  digest = digest * 31u + uint(b2);
  for (uint i = 0u; i < 6u; i++) digest = digest * 31u + a0[i];
  for (uint i = 0u; i < 12u; i++) digest = digest * 31u + a1[i];
  for (uint i = 0u; i < 3u; i++) digest = digest * 31u + a2[i];
  for (uint i = 0u; i < 4u; i++) digest = digest * 31u + own[5u * gl_LocalInvocationIndex + i];
  for (uint i = 0u; i < 4u; i++) digest = digest * 31u + spare[4u * id + i];
  outputs[id] = digest;
}
