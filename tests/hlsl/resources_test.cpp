// Most buffers here hold the ramp 0, 1, 2 and so on, so that a value shows the offset that it was read from, in dwords.
#include "tests/hlsl/run_hlsl.hpp"

namespace lanewise::test {
namespace {

constexpr std::string_view ramp = "data: {type: f32, count: 48, ramp: [0, 1]}";
constexpr std::string_view dx_layout = "options: -fvk-use-dx-layout";

TEST_CASE("constant buffers have Vulkan's layout, or Direct3D's") {
    constexpr std::string_view declarations = R"(
        struct Inner { float x; };
        cbuffer data { float a; float3 b; float2 c; float3 d; float e[2]; float f; Inner g; float h; float2x3 i; float j; };)";
    constexpr std::string_view body =
        "put(b.x); put(c.x); put(d.x); put(e[1]); put(f); put(g.x); put(h); put(i._23); put(j);";
    check_outputs(declarations, body, {1, 4, 8, 16, 20, 24, 28, 41, 44}, "", ramp);
    check_outputs(declarations, body, {1, 4, 8, 16, 17, 20, 21, 33, 34}, dx_layout, ramp);
    check_outputs("cbuffer data { float a : packoffset(c2.y); row_major float2x2 m : packoffset(c0); float b : "
                  "packoffset(c1.z); }",
                  "put(a); put(m._21); put(b);", {9, 4, 6}, "", ramp);
    check_outputs("#pragma pack_matrix(row_major)\ncbuffer data { float2x2 a; column_major float1x3 b; float3x1 c; }",
                  "put(a._12); put(b._13); put(c._31);", {1, 16, 28}, "", ramp);
}

TEST_CASE("a typedef keeps its matrix order, and register(c) counts only outside a cbuffer") {
    check_outputs("#pragma pack_matrix(row_major)\ntypedef float2x2 M;\n#pragma pack_matrix(column_major)\n"
                  "cbuffer data { M m; float x : register(c5); }",
                  "put(m._12); put(x);", {1, 8}, "", ramp);
}

TEST_CASE("a 64-bit texel is two uints") {
    check_outputs("RWBuffer<uint64_t> texels;", "put(texels[0]); texels[0] += 0xffffffff;", {0x2'0000'0001},
                  "images: {texels: {size: 1, values: [1, 2]}}\nexpect: {texels: {values: [0, 3]}}");
}

TEST_CASE("structured buffers have Vulkan's layout, or Direct3D's") {
    constexpr std::string_view body =
        "uint count, stride; data.GetDimensions(count, stride); put(count); put(stride); put(data[2].y);";
    check_outputs("StructuredBuffer<float3> data;", body, {12, 16, 9}, "", ramp);
    check_outputs("StructuredBuffer<float3> data;", body, {16, 12, 7}, dx_layout, ramp);
    check_outputs("struct S { float x; float3 y; }; StructuredBuffer<S> data;", "put(data[1].y.x);", {5}, "", ramp);
}

TEST_CASE("a job gives uniforms in HLSL's own types, and initializers are default values") {
    check_outputs(R"(
        int2x3 integers; bool2 flags; float1x2 row;
        float unset = 2, set = 3; float2x2 defaults = {1, 2, 3, 4};
        cbuffer Block { int member[2] = {5, 6}; };
        struct Push { float x; }; [[vk::push_constant]] Push push;
        [[vk::constant_id(3)]] const int special = 1;)",
                  "put(integers._23); put(flags.y); put(row._12); put(unset); put(set); put(defaults._12); "
                  "put(member[1]); put(push.x); put(special * 2);",
                  {-6, 1, 8, 2, 30, 2, 6, 9, 14},
                  "uniforms: {integers: [[1, 2, 3], [4, 5, -6]], flags: [false, true], row: [[7, 8]], set: 30, x: "
                  "9}\nconstants: {special: 7}");
}

TEST_CASE("byte address buffers take any type") {
    check_outputs("struct S { float a; uint16_t b, c; double d; }; RWByteAddressBuffer data;", R"(
        put(asfloat(data.Load3(8).z)); put(data.Load<float2>(zero + 20).y);
        S s = {1.5, 2, 3, 4.25}; data.Store<S>(zero + 16, s);
        put(data.Load(20)); put(data.Load<double>(24)); put(data.Load<S>(16).c);
        data.Store(0, 7.9); put(data.Load(0));
        uint old; data.InterlockedAdd(0, 3, old); put(old);
        data.InterlockedMin(0, -1); put(data.Load<int>(0));
        data.InterlockedMin(0, 4u); put(data.Load(0));
    )",
                  {4, 6, 0x30002, 4.25, 3, 7, 7, -1, 4}, "", ramp);
}

TEST_CASE("buffers are passed, aliased and counted") {
    check_outputs(R"(
        RWStructuredBuffer<int> lists[2];
        AppendStructuredBuffer<int> appended;
        ConsumeStructuredBuffer<int> consumed;
        int get_first(RWStructuredBuffer<int> list) { return list[0]; }
        void append_twice(AppendStructuredBuffer<int> list, int x) { list.Append(x); list.Append(x + 1); }
    )",
                  R"(
        RWStructuredBuffer<int> second = lists[zero + 1];
        put(get_first(lists[0])); put(get_first(second));
        append_twice(appended, consumed.Consume());
    )",
                  {1, 2}, "expect: {appended: [0, 8, 9], 'appended@count': [3], 'consumed@count': [1]}",
                  "'lists[0]': [1], 'lists[1]': [2], appended: {count: 3}, 'appended@count': {type: u32, values: [1]}, "
                  "consumed: [7, 8, 9], "
                  "'consumed@count': {type: u32, values: [2]}");
}

TEST_CASE("texture methods") {
    check_outputs("Texture2D<float> map, other; RWTexture2D<uint> counts; SamplerState nearest;", R"(
        put(map[uint2(1, 0)]); put(map.Load(int3(0, 0, 0), int2(1, 1))); put(map.mips[1][uint2(0, 0)]);
        put(map.SampleLevel(nearest, 0.25, 0, int2(0, 1))); put(map.SampleGrad(nearest, 0.25, 1, 1));
        float4 texels = map.Gather(nearest, 0.5); put(dot(texels, float4(1000, 100, 10, 1)));
        float width, height; uint levels; map.GetDimensions(1, width, height, levels); put(width); put(levels);
        put((zero ? map : other)[uint2(0, 0)]);
        uint old; InterlockedAdd(counts[uint2(0, 0)], 2, old); put(old);
        counts[uint2(1, 0)] *= 3;
    )",
                  {2, 4, 2.5, 3, 2.5, 3421, 1, 2, 9, 5}, R"(
images:
  map: {size: [2, 2], format: r32f, values: [1, 2, 3, 4], mipmaps: true}
  other: {size: [1, 1], format: r32f, fill: 9}
  counts: {size: [2, 1], values: [5, 6]}
samplers: {nearest: {filter: nearest}}
expect: {counts: {values: [7, 18]}})");
}

TEST_CASE("stages are linked by semantic, through arrays and matrices") {
    constexpr std::string_view source = R"(
        RWStructuredBuffer<double> results;
        struct Varyings { float4 position : SV_Position; nointerpolation float pair[2] : TEXCOORD1; nointerpolation float2x2 m : M; bool flag : F; };
        Varyings vertex(uint id : SV_VertexID) {
            Varyings output = {id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0, 1, 5, 6, 1, 2, 3, 4, true};
            return output;
        }
        float4 pixel(nointerpolation float second : TexCoord2, nointerpolation float2 column : M1, bool flag : F,
                     float4 position : SV_Position) : SV_Target {
            results[0] = second; results[1] = column.x; results[2] = flag; results[3] = position.x;
            return 0;
        })";
    CHECK(run_hlsl(source,
                   "steps: [{shader: [shader.hlsl, shader.hlsl], draw: {vertices: 3, colour: target}}]\n"
                   "images: {target: {size: [1, 1]}}\nbuffers: {results: {count: 4}}") == Numbers{6, 2, 1, 0.5});
}

}
}
