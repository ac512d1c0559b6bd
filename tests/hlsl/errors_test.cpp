#include "tests/hlsl/run_hlsl.hpp"

namespace lanewise::test {
namespace {

std::string in_main(std::string_view body, std::string_view declarations = "") {
    return std::format("{}\n[numthreads(1, 1, 1)] void main() {{\n{} }}", declarations, body);
}

// `text` is a format, whose arguments are the index of the repetition and the next index.
std::string repeat_text(std::string_view text, size_t count) {
    std::string repeated;
    for (size_t index = 0, next = 1; index < count; ++index, ++next)
        repeated += std::vformat(text, std::make_format_args(index, next));
    return repeated;
}

void check_message(const std::string& source, std::string_view expected) {
    const InputError error = get_compile_error(source);
    CHECK_MESSAGE(contains(error.what(), expected), std::string(error.what()), " in ", source.substr(0, 200));
}

TEST_CASE("an error has its line, its column and the types involved") {
    const InputError error = get_compile_error(in_main("float2 a = 0; float3 b = a;"));
    CHECK(std::string(error.what()) == "cannot implicitly convert 'float2' to 'float3'");
    CHECK(error.where().file == "shader.hlsl");
    CHECK(error.where().line == 3);
    CHECK(error.where().column == 26);
}

TEST_CASE("invalid code is rejected with its cause") {
    const std::pair<std::string, std::string_view> cases[] = {
        {in_main("float value = 1; valeu = 2;"), "undeclared variable 'valeu'; did you mean 'value'?"},
        {in_main("float a = 1\nfloat b;"), "expected ';' after '1'"},
        {in_main("float a, a;"), "'a' is already declared"},
        {in_main("float2 v = 0; v.z = 1;"), "'z' is not a valid swizzle of 'float2'"},
        {in_main("float2 v = 0; v.xx = 1;"), "cannot assign"},
        {in_main("u = 1;", "float u;"), "cannot assign"},
        {in_main("b[0] = 1;", "StructuredBuffer<int> b;"), "cannot assign"},
        {in_main("float a[2]; a[2] = 0;"), "the index 2 is out of range for 'float[2]'"},
        {in_main("int n = 2; float a[n];"), "an array size must be a constant integer"},
        {in_main("float3 v = {1, 2};"), "'float3' needs 3 components, but 2 are given"},
        {in_main("if (float2(1, 2)) {}"), "use any() or all()"},
        {in_main("1.5 & 1;"), "the operator '&' does not take 'float' and 'int'"},
        {in_main("lerp(1, 2);"), "'lerp' does not take (int, int); it is T lerp(T, T, T)"},
        {in_main("f(1.0);", "void f(float2 x) {} void f(float3 x) {}"), "is ambiguous between f(float2) and f(float3)"},
        {in_main("f();", "void f() { f(); }"), "calls itself"},
        {in_main("f();", "void f();"), "has no definition"},
        {in_main("", "void unused() { missing = 1; }"), "undeclared variable 'missing'"},
        {in_main("", "int f() { return later; } static int later;"), "undeclared variable 'later'"},
        {in_main("break;"), "outside a loop"},
        {in_main("switch (1) { case 1: case 1: break; }"), "already has a case 1"},
        {in_main("int x; InterlockedAdd(x, 1);"), "an atomic needs a groupshared variable"},
        {in_main("t.Sample(s);", "Texture2D t; SamplerState s;"),
         "too few arguments for 'Sample' of 'Texture2D<float4>'"},
        {in_main("t.Sample(s, 0.5);", "Texture2D t; SamplerState s;"), "pixel shader"},
        {in_main("", "cbuffer C { float4 a : packoffset(c0); float b : packoffset(c0.y); }"), "overlaps 'a'"},
        {in_main("", "#if 1"), "has no #endif"},
        {in_main("", "#include \"missing.hlsli\""), "cannot find the included file 'missing.hlsli'"},
        {in_main("/* comment"), "unterminated comment"},
    };
    for (const auto& [source, expected] : cases)
        check_message(source, expected);
}

TEST_CASE("what is not implemented is rejected by name") {
    const std::pair<std::string, std::string_view> cases[] = {
        {in_main("", "template <typename T> T f(T x) { return x; }"), "templates are not supported"},
        {in_main("", "struct S { S operator+(S s) { return s; } };"), "operator overloading"},
        {in_main("", "struct S { uint a : 4; };"), "bit fields"},
        {in_main("RayQuery<RAY_FLAG_NONE> query;"), "the type 'RayQuery' is not supported"},
        {in_main("DispatchRaysIndex();"), "ray tracing"},
        {in_main("tex2D(s, 0);", "sampler2D s;"), "Direct3D 9"},
        {in_main("t[0] = 1;", "RasterizerOrderedBuffer<int> t;"), "'RasterizerOrderedBuffer' is not supported"},
        {in_main("InterlockedAdd(x, 1);", "groupshared uint64_t x;"), "atomics on 64-bit numbers"},
        {in_main("ddx(1.0);"), "only in pixel shaders"},
        {"[shader(\"raygeneration\")] void main() {}", "raygeneration shaders are not supported"},
        {"float4 main(float3 b : SV_Barycentrics) : SV_Target { return 0; }", "SV_BARYCENTRICS"},
        {"void main([[vk::index(1)]] out float4 c : SV_Target) { c = 0; }", "[[vk::index]]"},
    };
    for (const auto& [source, expected] : cases)
        check_message(source, expected);
}

TEST_CASE("input that would exhaust the stack, time or memory is rejected") {
    for (const std::string_view nesting :
         {"(", "{{", "-!", "if (1) ", "a = ", "1 ? 1 : ", "(int)", "struct S{} {{", "Buffer<"})
        check_message(in_main("int a; " + repeat_text(nesting, 5000)), "nested deeper");
    check_message(in_main("int a; a" + repeat_text(".x", 5000) + ";"), "nested deeper");
    check_message("#if " + repeat_text("(", 5000), "nested deeper");
    check_message("#define F(x) x\n" + repeat_text("F(", 600) + repeat_text(")", 600), "nested deeper");
    check_message("#define P(x) x##x\n#define D(x) P(x)\n" + repeat_text("D(", 40) + "a" + repeat_text(")", 40),
                  "more tokens");
    check_message(in_main("", "struct S0 { int a; };" + repeat_text("struct S{1} {{ S{0} a; }};", 100)),
                  "nested deeper");
    check_message(in_main("S40 s;", "struct S0 {};" + repeat_text("struct S{1} {{ S{0} a, b; }};", 40)),
                  "more scalars");
}

}
}
