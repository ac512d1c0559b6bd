// Operators and built-in functions. Each expression is compiled twice: as GLSL by us, and as C++ with the GLM library
// by the host, which supplies the expected values.
#include "tests/shaders/every_way.hpp"

#include <glm/glm.hpp>

#include <bit>
#include <cstring>
#include <random>

namespace lanewise::test {
namespace {

using namespace glm;

// What the expressions may use. The floats lie between -2 and 2, but for `wide`, which has any normal exponent.
#define OPERANDS                                                                                                       \
    uint a, b;                                                                                                         \
    int i, j, offset, width;                                                                                           \
    float x, y, z, wide, special;                                                                                      \
    vec3 p, q;                                                                                                         \
    vec4 v;                                                                                                            \
    mat4 m;
#define TEXT_OF(...) #__VA_ARGS__
#define EXPANDED_TEXT_OF(...) TEXT_OF(__VA_ARGS__)

struct Operands {
    OPERANDS
};

constexpr uint32_t edges[] = {0,          1,          2,          3,          7,          255,
                              0xffff,     0x10000,    0x00ffffff, 0x01000001, 0x7ffffffe, 0x7fffffff,
                              0x80000000, 0x80000001, 0xfffffff9, 0xfffffffe, 0xffffffff};
constexpr float specials[] = {0.0F, -0.0F, 0.5F,  -0.5F,    1.0F,      -1.0F, 1.5F,
                              2.5F, -2.5F, 1e30F, INFINITY, -INFINITY, NAN};
constexpr uint32_t sample_count = 600;

// Every pair of edge values comes first, then random ones of every magnitude.
Operands make_sample(size_t index, std::mt19937& random) {
    const auto word = [&] { return static_cast<uint32_t>(random()); };
    const auto integer = [&](size_t edge) {
        const uint32_t bits = word();
        return index < std::size(edges) * std::size(edges) ? edges[edge % std::size(edges)]
                                                           : static_cast<uint32_t>(int32_t(bits) >> word() % 32);
    };
    const auto real = [&] { return static_cast<float>(word() >> 8) * 0x1p-22F - 2; };
    Operands o{.a = integer(index), .b = integer(index / std::size(edges))};
    o.i = static_cast<int>(o.a);
    o.j = static_cast<int>(o.b);
    o.width = static_cast<int>(index % 33);
    o.offset = static_cast<int>(word() % (33 - o.width));
    for (float* each : {&o.x, &o.y, &o.z, &o.p.x, &o.p.y, &o.p.z, &o.q.x, &o.q.y, &o.q.z})
        *each = real();
    o.wide = std::ldexp(std::copysign(1 + std::abs(o.z) / 2, o.y), static_cast<int>(index % 250) - 125);
    o.special = specials[index % std::size(specials)];
    for (int k = 0; k < 4; ++k) {
        o.v[k] = real();
        o.m[k] = vec4{real(), real(), real(), real()};
        o.m[k][k] += 8; // keeps it far from singular
    }
    return o;
}

template <class T>
void append_words(std::vector<uint32_t>& words, const T& value) {
    words.resize(words.size() + sizeof(T) / 4);
    std::memcpy(&words[words.size() - sizeof(T) / 4], &value, sizeof(T));
}

// A workgroup's two lanes take a sample each, and then the same one, so both vector and scalar code are tested.
constexpr std::string_view shader = R"(#version 450
#extension GL_EXT_scalar_block_layout : require
#extension GL_AMD_shader_trinary_minmax : require
layout(local_size_x = 2) in;
struct Operands {{ {0} }};
layout(binding = 0, scalar) readonly buffer Inputs {{ Operands inputs[]; }};
layout(binding = 1, scalar) writeonly buffer Results {{ {1} results[]; }};
{1} tested(Operands o) {{
    {0}
    a = o.a, b = o.b, i = o.i, j = o.j, offset = o.offset, width = o.width, x = o.x, y = o.y, z = o.z;
    wide = o.wide, special = o.special, p = o.p, q = o.q, v = o.v, m = o.m;
    uint high, low; int high_i, low_i; float whole;
    return {1}({2});
}}
void main() {{
    uint group = gl_WorkGroupID.x, lane = gl_LocalInvocationID.x;
    results[3 * group + lane] = tested(inputs[group ^ lane]);
    results[3 * group + 2] = tested(inputs[group]);
}})";

using Host = void (*)(const Operands&, std::vector<uint32_t>&);

void check(std::string_view type, std::string_view expression, std::optional<double> tolerance, Host host) {
    CAPTURE(expression);
    std::mt19937 random(1);
    std::vector<Operands> samples;
    Computation computation{.groups = sample_count, .tolerance = tolerance};
    for (size_t index = 0; index < sample_count; ++index)
        append_words(computation.inputs, samples.emplace_back(make_sample(index, random)));
    for (size_t index = 0; index < sample_count; ++index)
        for (const size_t each : {index, index ^ 1, index})
            host(samples[each], computation.expected);
    computation.glsl = std::format(shader, EXPANDED_TEXT_OF(OPERANDS), type, expression);
    check_every_way(computation);
}

#define COMPARE(type, tolerance, glsl, ...)                                                                            \
    check(#type, glsl, tolerance, [](const Operands& operands, std::vector<uint32_t>& words) {                         \
        [[maybe_unused]] const auto& [a, b, i, j, offset, width, x, y, z, wide, special, p, q, v, m] = operands;       \
        append_words(words, type(__VA_ARGS__));                                                                        \
    })

// The same bits; within `tolerance` times the greater of 1 and the result; the same bits as other C++.
#define EXACT(type, ...) COMPARE(type, std::nullopt, #__VA_ARGS__, __VA_ARGS__)
#define NEAR(type, tolerance, ...) COMPARE(type, tolerance, #__VA_ARGS__, __VA_ARGS__)
#define SAME_AS(type, glsl, ...) COMPARE(type, std::nullopt, glsl, __VA_ARGS__)

uint field_of(uint64_t word, int offset, int width) {
    return static_cast<uint>(word >> offset & ((1ULL << width) - 1));
}

TEST_CASE("integer operators") {
    EXACT(uvec4, a + b, a - b, a * b, -a);
    EXACT(uvec4, a & b, a | b, a ^ b, ~a);
    EXACT(uvec3, a << (b & 31u), a >> (b & 31u), i >> (j & 31));
    EXACT(uvec4, (a < b), a <= b, (a > b), a >= b);
    EXACT(uvec4, (i < j), i <= j, (i > j), i >= j);
    EXACT(uvec4, a == b, a != b, (a < b) == (i < j), (a < b) != (i < j));
    EXACT(uvec4, min(a, b), max(a, b), min(i, j), max(i, j));
    EXACT(uvec4, clamp(a, 7u, 0x80000000u), clamp(i, -7, 255), abs(i | 1), sign(i | 1));
    SAME_AS(ivec4, "min3(a, b, 9u), max3(i, j, 9), mid3(i, j, 9), mid3(x, y, 0.0) > 0.0", min(min(a, b), 9U),
            max(max(i, j), 9), clamp(9, min(i, j), max(i, j)), x > 0 && y > 0);
    SAME_AS(int, "sign(i)", (i > 0) - (i < 0));
    EXACT(uvec4, (a & 0xffffffu) * (b & 0xffffffu), (a & 0x1ffffffu) * (b >> 8), (i >> 16) * (j >> 17), a * 12u);
}

TEST_CASE("integer division") {
    EXACT(uvec2, a / max(b, 1u), a % max(b, 1u));
    EXACT(int, j == 0 || (j == -1 && a == 0x80000000u) ? 0 : i / j);
    SAME_AS(int, "j == 0 ? 0 : i % j", j == 0 ? 0 : (int64_t{i} % j + j) % j);
    EXACT(uvec4, a / 1u, a / 3u, a / 7u, a / 16u);
    EXACT(uvec4, a / 641u, a / 0x7fffffffu, a / 0x80000001u, a / 0xffffffffu);
    EXACT(uvec4, a % 1u, a % 10u, a % 64u, a % 0xfffffff9u);
    EXACT(ivec4, i / 1, i / 2, i / 7, i / 1024);
    EXACT(ivec4, i / -2, i / -3, i / 0x7fffffff, i / (-0x7fffffff - 1));
    SAME_AS(ivec3, "i % 8, i % 7, i % -7", i & 7, (i % 7 + 7) % 7, (i % 7 - 7) % 7);
}

TEST_CASE("bits and extended arithmetic") {
    SAME_AS(uint, "bitfieldExtract(a, offset, width)", field_of(a, offset, width));
    SAME_AS(int, "bitfieldExtract(i, offset, width)", width == 0 ? 0 : int(a << (32 - offset - width)) >> (32 - width));
    SAME_AS(uint, "bitfieldInsert(a, b, offset, width)",
            a ^ uint64_t{field_of(a, offset, width) ^ field_of(b, 0, width)} << offset);
    SAME_AS(uvec4, "bitfieldExtract(uvec2(a, b), 0, 32), bitfieldExtract(a, 32, 0), bitfieldExtract(i, 24, 8)", a, b, 0,
            i >> 24);
    EXACT(uint, bitfieldReverse(a));
    SAME_AS(ivec2, "bitCount(a), findLSB(a)", std::popcount(a), a == 0 ? -1 : std::countr_zero(a));
    SAME_AS(ivec2, "findMSB(a), findMSB(i)", 31 - std::countl_zero(a), 31 - std::countl_zero(i < 0 ? ~a : a));
    SAME_AS(uvec4, "uaddCarry(a, b, high), high, usubBorrow(a, b, low), low", a + b, (uint64_t{a} + b) >> 32, a - b,
            a < b);
    SAME_AS(uvec2, "(umulExtended(a, b, high, low), high), low", uint64_t{a} * b >> 32, a * b);
    SAME_AS(uvec2, "(imulExtended(i, j, high_i, low_i), high_i), low_i", int64_t{i} * j >> 32, a * b);
}

TEST_CASE("float operators and conversions") {
    EXACT(vec4, x + y, x - y, x * y, -x);
    EXACT(uvec4, (special < 1.0f), special <= 1.0f, (special > 1.0f), special >= 1.0f);
    EXACT(uvec4, !(special < 1.0f), !(special >= 1.0f), special == 0.0f, special != 0.0f);
    SAME_AS(uvec2, "isnan(special), isinf(special)", std::isnan(special), std::isinf(special));
    EXACT(vec4, float(a), float(i), float(a < b), float(bool(special)));
    EXACT(ivec2, int(x * 1e9f), uint(abs(x) * 2e9f));
    COMPARE(float, 3e-7, "fma(x, y, z)", std::fma(x, y, z));
    SAME_AS(vec2, "min(special, x), max(x, special)", std::fmin(special, x), std::fmax(x, special));
    NEAR(vec3, 3e-7, x / y, 1.0f / x, x / 3.0f);
    SAME_AS(float, "mod(float(width * offset), float(width + 1))", width* offset % (width + 1));
    SAME_AS(float, "mod(float(a % 999u + 1u), float(a % 999u + 1u))", 0);
    NEAR(float, 1e-6, mod(x * 4.0f, y < 0.0f ? -0.75f : 0.75f));
}

TEST_CASE("common functions") {
    EXACT(vec4, floor(x * 9.0f), ceil(x * 9.0f), trunc(x * 9.0f), fract(x));
    SAME_AS(vec2, "roundEven(float(width) * 0.5 - 8.0), round(x)", std::nearbyint(width * 0.5 - 8), std::nearbyint(x));
    EXACT(vec4, abs(x), sign(floor(x)), clamp(x, -0.5f, 1.0f), step(floor(x), floor(y)));
    NEAR(vec4, 1e-6, mix(p, q, abs(z) * 0.5f), smoothstep(-1.5f, abs(y), x));
    EXACT(vec3, mix(p, q, lessThan(q, vec3(z))));
    SAME_AS(vec2, "modf(x * 4.0, whole), whole", std::copysign(std::fmod(x * 4, 1.0F), x), std::trunc(x * 4));
    SAME_AS(vec2, "frexp(wide, low_i), low_i", std::scalbn(wide, -std::ilogb(wide) - 1), std::ilogb(wide) + 1);
    SAME_AS(vec2, "frexp(min(abs(x), 0.0), low_i), low_i", 0, 0);
    SAME_AS(vec3, "ldexp(x, width * 6 - 96), ldexp(1e-37, 240 + width / 8), ldexp(1e37, -240)",
            std::ldexp(x, width * 6 - 96), std::ldexp(1e-37F, 240 + width / 8), std::ldexp(1e37F, -240));
    SAME_AS(uint, "floatBitsToUint(ldexp(3e38, -300 - width))", 0);
}

TEST_CASE("exponential functions") {
    NEAR(vec2, 2e-7, sqrt(abs(wide)), inversesqrt(abs(wide)));
    NEAR(vec3, 3e-7, exp2(x * 60.0f), log2(abs(wide)), log(abs(wide)));
    NEAR(vec2, 2e-6, exp(x * 8.0f), pow(abs(x) * 4.0f, y));
    NEAR(vec3, 1e-6, sinh(x * 2.0f), cosh(x * 2.0f), tanh(x));
    NEAR(vec3, 1e-6, asinh(x * 50.0f), acosh(abs(x) * 50.0f + 1.01f), atanh(x * 0.49f));
    NEAR(vec2, 1e-6, tanh(wide), pow(x - x, abs(y)));
}

TEST_CASE("trigonometric functions") {
    NEAR(vec2, 2e-7, radians(x * 90.0f), degrees(x));
    NEAR(vec3, 1e-6, sin(x * 1.6f), cos(x * 1.6f), tan(x * 0.5f));
    NEAR(vec2, 3e-4, sin(x * 1000.0f), cos(x * 1000.0f));
    NEAR(vec4, 5e-7, asin(x * 0.5f), acos(x * 0.5f), atan(x * 4.0f), atan(y, x));
    NEAR(vec4, 5e-7, asin(trunc(x)), acos(trunc(x)), atan(wide), atan(wide, x));
    NEAR(vec3, 5e-7, atan(x - x, y), atan(y, x - x), atan(y, -y));
}

TEST_CASE("packing") {
    EXACT(uvec4, packUnorm4x8(v), packSnorm4x8(v), packUnorm2x16(vec2(x * 0.25f, 1)),
          packSnorm2x16(vec2(-2, y * 0.25f)));
    NEAR(vec4, 2e-7, unpackUnorm4x8(a));
    NEAR(vec4, 2e-7, unpackSnorm4x8(a));
    NEAR(vec4, 2e-7, unpackUnorm2x16(a), unpackSnorm2x16(a));
    SAME_AS(vec4,
            "unpackUnorm4x8(a | 255u).x, unpackSnorm4x8(a << 8 | 127u).x, unpackUnorm2x16(a | 65535u).x, "
            "unpackSnorm2x16(a << 16 | 32767u).x",
            1);
    EXACT(vec2, unpackHalf2x16(a & 0xbfffbfffu));
    SAME_AS(uint, "packHalf2x16(unpackHalf2x16(a & 0xbfffbfffu))", a & 0xbfffbfffU);
    COMPARE(vec2, 0x1p-11, "unpackHalf2x16(packHalf2x16(vec2(x, y * 1000.0)))", x, y * 1000);
}

TEST_CASE("vectors") {
    NEAR(vec4, 1e-6, dot(p, q), length(v), distance(p, q), length(x));
    NEAR(vec3, 1e-6, cross(p, q));
    NEAR(vec4, 1e-6, normalize(p), x);
    NEAR(vec3, 2e-6, reflect(p, normalize(q)));
    NEAR(vec3, 1e-5, refract(normalize(p), normalize(q), 0.8f));
    SAME_AS(vec2, "refract(vec2(0.8, -0.6), vec2(0, 1), 1.5 + abs(x))", 0);
    EXACT(vec3, faceforward(p, q, vec3(v)));
    EXACT(uvec4, any(lessThan(p, q)), all(greaterThanEqual(p, q)), floor(p) == floor(q), floor(p) != floor(q));
    EXACT(vec3, v[int(a % 4u)], m[int(a % 4u)][int(b % 4u)], (p + q)[int(b % 3u)]);
    SAME_AS(vec4, "(v[a % 4u] = x, v.zx = v.xw, v)", a % 4 == 3 ? x : v.w, a % 4 == 1 ? x : v.y, a % 4 == 0 ? x : v.x,
            a % 4 == 3 ? x : v.w);
}

TEST_CASE("matrices") {
    NEAR(vec4, 3e-6, m * v);
    NEAR(vec2, 3e-6, p * mat2x3(m));
    NEAR(mat4x3, 1e-5, mat2x3(m) * mat4x2(m));
    EXACT(mat3x2, transpose(mat2x3(m)));
    EXACT(mat4x3, outerProduct(p, v));
    EXACT(mat3, matrixCompMult(mat3(m), mat3(p, q, p)));
    NEAR(mat2, 1e-6, mat2(m) * x - mat2(v.x, v.y, v.z, v.w) / 2.0f);
    NEAR(vec3, 1e-6, determinant(mat2(m)), determinant(mat3(m)), determinant(m));
    NEAR(mat2, 1e-6, inverse(mat2(m)));
    NEAR(mat3, 1e-6, inverse(mat3(m)));
    NEAR(mat4, 1e-6, inverse(m));
}

}
}
