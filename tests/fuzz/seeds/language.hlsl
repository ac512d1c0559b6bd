#define JOIN(a, b) a##b
#if defined(JOIN) && 1 + 2 > 2
#pragma pack_matrix(row_major)
#endif
namespace shapes {
struct Base { float2 center; int get_side() { return sign(center.x); } };
struct Disc : Base { half radius; bool flags[2]; void grow(float by = 2) { radius *= by; } };
}
typedef matrix<int, 2, 3> Grid;
enum Mode { first, second = 4 };
cbuffer Constants : register(b1, space2) { float4x4 view : packoffset(c1); Grid grid : packoffset(c6); };
float gain = 1.5;
static const uint table[] = {1, 2, {3, 4}};
Texture2D<float4> maps[2];
SamplerState linear_sampler;
RWTexture2D<uint> counts;
RWStructuredBuffer<shapes::Disc> discs;
RWByteAddressBuffer raw;
groupshared int total;

float3 shade(inout float2 uv, out uint64_t bits, Texture2D<float4> map) {
    static int calls = 1;
    bits = asuint(uv.y) << ++calls;
    return map.SampleLevel(linear_sampler, uv, 0, int2(1, 0)).rgb + map.Gather(linear_sampler, uv).wzy;
}

[numthreads(8, 2, 1)]
void main(uint3 id : SV_DispatchThreadID, uint index : SV_GroupIndex) {
    JOIN(float, 2) uv = mul(float4(id, 1), view).xy * grid._11_23;
    uint64_t bits;
    float3 color = shade(uv, bits, index < 2 ? maps[0] : maps[1]);
    [unroll(3)] for (int i = 0; i < table[index & 3] && discs[i].get_side() > 0; ++i) {
        switch (i) {
        case first: continue;
        case Mode::second: discs[i].grow();
        default: color.zx += (float2)lerp(color, gain, 0.5f); break;
        }
    }
    do InterlockedAdd(counts[id.xy], 1, total); while (any(color > total));
    GroupMemoryBarrierWithGroupSync();
    raw.Store<double>(8, bits + raw.Load<float16_t>(2));
}
