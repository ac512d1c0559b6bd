#include "resources.hlsli"
#include "resources.hlsli"

struct Particle { float3 place; float mass; };
StructuredBuffer<Particle> before : register(t0);
StructuredBuffer<Particle> spare : register(t1);
RWStructuredBuffer<Particle> after : register(u0);
RWByteAddressBuffer raw : register(u1);
RWStructuredBuffer<float4> colours : register(u2);
Texture2D<float4> red : register(t2);
Texture2D<float4> green : register(t3);
Buffer<float4> table : register(t4);
Texture2D<float4> maps[] : register(t0, space1);
SamplerState nearest : register(s0);
cbuffer Constants : register(b0) {
    float gain;
    float3 shift; // at 4, by HLSL's packing
    row_major float2x3 by_rows;
    float2x3 by_columns;
};

groupshared float masses[2];

float mass_of(StructuredBuffer<Particle> particles, uint i) { return particles[i].mass; }

Material material_for(uint i) {
    Material material;
    material.map = red;
    if (i == 1)
        material.map = green;
    material.sampling = nearest;
    material.gain = gain;
    return material;
}

[numthreads(2, 1, 1)]
void step(uint3 id : SV_DispatchThreadID) {
    masses[id.x] = mass_of(before, id.x) + mass_of(spare, 0);
    GroupMemoryBarrierWithGroupSync();
    after[id.x].place = before[id.x].place + shift + mul(float2(1, 10), by_rows) + by_columns[1];
    after[id.x].mass = masses[1 - id.x];
    raw.InterlockedAdd(4, id.x + 1);
    colours[id.x] = look_up(material_for(id.x));
    colours[id.x + 2] = maps[NonUniformResourceIndex(2 * id.x)].Load(int3(0, 0, 0)) + table[id.x];
}
