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
uint a0[3];
uint a1[15];
uint a2[3];
void phase0() {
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
  for (uint i = 0u; i < 3u; i++) a0[i] = id * i;
  for (uint i = 0u; i < 15u; i++) a1[i] = id * i;
  for (uint i = 0u; i < 3u; i++) a2[i] = id * i;
  for (uint i = 0u; i < 4u; i++) own[5u * gl_LocalInvocationIndex + i] = id * i;
  for (uint i = 0u; i < 4u; i++) spare[4u * id + i] = id * i;
  phase0();
  tile[gl_LocalInvocationIndex] = v5;
  barrier();
  v5 += tile[(gl_LocalInvocationIndex + 64u) % 80u];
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
  for (uint i = 0u; i < 3u; i++) digest = digest * 31u + a0[i];
  for (uint i = 0u; i < 15u; i++) digest = digest * 31u + a1[i];
  for (uint i = 0u; i < 3u; i++) digest = digest * 31u + a2[i];
  for (uint i = 0u; i < 4u; i++) digest = digest * 31u + own[5u * gl_LocalInvocationIndex + i];
  for (uint i = 0u; i < 4u; i++) digest = digest * 31u + spare[4u * id + i];
  outputs[id] = digest;
}
