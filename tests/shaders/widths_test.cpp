// Numbers of 64, 16 and 8 bits. Each expression is GLSL for us and C++ for the host, which supplies the expected bits.
#include "tests/shaders/every_way.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>

namespace lanewise::test {
namespace {

struct Operands {
    uint64_t a, b;
    int64_t i, j;
    double x, y, z;
};

constexpr uint64_t integer_edges[] = {
    0, 1, 3, 0xff, 0x8000, 0xffff'ffff, 1ULL << 32, 0x8000'0080'0000'0001, INT64_MAX, 1ULL << 63, ~0ULL << 31, ~0ULL};
constexpr double real_edges[] = {0.0,   -0.0,   0.5,          -1.0,     -2.5, 3.0, 0x1.fffffffffffffp51,
                                 1e300, 1e-310, -0x1.8p-1000, INFINITY, NAN};
constexpr size_t edge_count = std::size(integer_edges), sample_count = 400;

// Every pair of edge values comes first, then random ones of every magnitude.
Operands make_sample(size_t index, std::mt19937_64& random) {
    const bool is_edge = index < edge_count * edge_count;
    const auto integer = [&](size_t edge) {
        const auto bits = static_cast<int64_t>(random());
        return is_edge ? integer_edges[edge % edge_count] : static_cast<uint64_t>(bits >> random() % 64);
    };
    const auto real = [&](size_t edge) {
        const auto significand = static_cast<double>(static_cast<int64_t>(random()));
        return is_edge ? real_edges[edge % edge_count] : std::ldexp(significand, -static_cast<int>(random() % 90));
    };
    const uint64_t a = integer(index), b = integer(index / edge_count);
    return {
        a, b, static_cast<int64_t>(a), static_cast<int64_t>(b), real(index), real(index / edge_count), real(index / 5)};
}

// All NaNs count as one.
uint64_t bits(double x) { return std::isnan(x) ? 1 : std::bit_cast<uint64_t>(x); }

// A workgroup's two lanes take a sample each, and then the same one, so both vector and scalar code are tested.
constexpr std::string_view shader = R"(#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 2) in;
struct Operands {{ uint64_t a, b; int64_t i, j; double x, y, z; }};
layout(binding = 0) readonly buffer Inputs {{ Operands inputs[]; }};
layout(binding = 1) writeonly buffer Results {{ uint64_t results[][{0}]; }};
uint64_t bits(double x) {{ return isnan(x) ? 1 : doubleBitsToUint64(x); }}
void test(Operands o, uint at) {{
    uint64_t a = o.a, b = o.b; int64_t i = o.i, j = o.j; double x = o.x, y = o.y, z = o.z, whole; int e;
    {1}
}}
void main() {{
    uint group = gl_WorkGroupID.x, lane = gl_LocalInvocationID.x;
    test(inputs[group ^ lane], 3 * group + lane);
    test(inputs[group], 3 * group + 2);
}})";

struct Expression {
    std::string_view glsl;
    uint64_t (*host)(const Operands&);
};

void append(std::vector<uint32_t>& words, uint64_t number) {
    words.insert(words.end(), {static_cast<uint32_t>(number), static_cast<uint32_t>(number >> 32)});
}

void check(const std::vector<Expression>& expressions) {
    std::mt19937_64 random(1);
    std::vector<Operands> samples;
    Computation computation{.groups = sample_count};
    for (size_t index = 0; index < sample_count; ++index)
        for (const uint64_t number :
             std::bit_cast<std::array<uint64_t, 7>>(samples.emplace_back(make_sample(index, random))))
            append(computation.inputs, number);
    for (size_t index = 0; index < sample_count; ++index)
        for (const size_t each : {index, index ^ 1, index})
            for (const Expression& expression : expressions)
                append(computation.expected, expression.host(samples[each]));
    std::string statements;
    for (size_t n = 0; n < expressions.size(); ++n)
        statements += std::format("results[at][{}] = uint64_t({});\n", n, expressions[n].glsl);
    computation.glsl = std::format(shader, expressions.size(), statements);
    check_every_way(computation);
}

#define SAME_AS(glsl, ...)                                                                                             \
    Expression {                                                                                                       \
        glsl, [](const Operands& operands) {                                                                           \
            [[maybe_unused]] const auto& [a, b, i, j, x, y, z] = operands;                                             \
            return static_cast<uint64_t>(__VA_ARGS__);                                                                 \
        }                                                                                                              \
    }
#define EXACT(...) SAME_AS(#__VA_ARGS__, __VA_ARGS__)

using std::abs, std::ceil, std::floor, std::fma, std::isinf, std::isnan, std::ldexp, std::max, std::min, std::sqrt,
    std::trunc;

TEST_CASE("64-bit integers") {
    check({EXACT(a + b),
           EXACT(a - b),
           EXACT(a * b),
           EXACT(-a),
           EXACT(a + 0x100000fffUL),
           EXACT(5UL - a),
           EXACT((a & b) ^ ~(a | 7UL)),
           EXACT(a << (b & 63UL)),
           EXACT(a >> (b & 63UL)),
           EXACT(i >> (j & 63L)),
           EXACT(a << 7 ^ a >> 32 ^ a << 45),
           EXACT(i >> 40),
           EXACT(uint32_t(a) << (b & 31UL)),
           EXACT(a < b),
           EXACT(a >= b),
           EXACT(i > j),
           EXACT(i <= j),
           EXACT(a == b),
           EXACT(a != b),
           EXACT(min(a, b)),
           EXACT(max(i, j)),
           EXACT(abs(i | 1L)),
           SAME_AS("sign(i)", (i > 0) - (i < 0)),
           SAME_AS("u64vec3(a, b, 9)[uint(a % 3)]", std::array<uint64_t, 3>{a, b, 9}[a % 3]),
           SAME_AS("u64vec2(a, b).yx.x", b),
           SAME_AS("packUint2x32(unpackUint2x32(a).yx)", std::rotl(a, 32)),
           SAME_AS("findLSB(a)", a == 0 ? -1 : std::countr_zero(a)),

           SAME_AS("bitCount(a)", std::popcount(a))});
}

TEST_CASE("64-bit division") {
    check({EXACT(b == 0UL ? 0UL : a / b), EXACT(b == 0UL ? 0UL : a % b), EXACT(j == 0L ? 0L : (i | 1L) / j),
           EXACT(a / 10UL), EXACT(a % 0xffffffffffffffc5UL), EXACT(i / -7L),
           SAME_AS("i % 1000L", (i % 1000 + 1000) % 1000)});
}

double significand_of(double x) {
    int exponent = 0;
    return std::frexp(x, &exponent);
}

// The quotient of the significands is rounded before it is scaled, so a denormal result is rounded twice.
TEST_CASE("doubles") {
    check({EXACT(bits(x + y)),
           EXACT(bits(x - abs(y))),
           EXACT(bits(-x * y)),
           EXACT(bits(fma(x, -y, abs(z)))),
           EXACT(bits(fma(x, 3.0, -0.25))),
           SAME_AS("abs(x / y) < 1e-307lf ? 0 : bits(x / y)", abs(x / y) < 1e-307 ? 0 : bits(x / y)),
           SAME_AS("x == 0 || isinf(y) ? bits(-x / abs(y)) : 0", x == 0 || isinf(y) ? bits(-x / abs(y)) : 0),
           SAME_AS("abs(x) < 1e-307lf && x != 0 ? 0 : bits(x / -4.0lf)", abs(x) < 1e-307 && x != 0 ? 0 : bits(x / -4)),
           EXACT(bits(sqrt(x))),
           EXACT(bits(floor(x))),
           EXACT(bits(ceil(x))),
           EXACT(bits(trunc(x))),
           SAME_AS("bits(roundEven(x))", bits(std::nearbyint(x))),
           SAME_AS("bits(fract(x))", bits(x - floor(x))),
           SAME_AS("bits(min(abs(x), abs(y)))", bits(std::fmin(abs(x), abs(y)))),
           EXACT(bits(ldexp(x, int(a & 255UL) - 128))),
           SAME_AS("isinf(x) ? 0 : bits(frexp(x, e))", isinf(x) ? 0 : bits(significand_of(x))),
           SAME_AS("x > 0.0 && !isinf(x) ? (frexp(x, e), e) : 0", x > 0 && !isinf(x) ? std::ilogb(x) + 1 : 0),
           SAME_AS("x > 0.0 && !isinf(x) ? abs(inversesqrt(x) * sqrt(x) - 1.0) < 4e-16lf : true", true),
           EXACT(x < y),
           EXACT(x >= y),
           EXACT(x == y),
           EXACT(x != y),
           EXACT(isinf(x))});
}

TEST_CASE("conversions to and from 64 bits") {
    check({EXACT(bits(double(a))), EXACT(bits(double(i))), EXACT(bits(double(float(a)))), EXACT(bits(double(float(i)))),
           EXACT(bits(double(uint32_t(a)))), EXACT(bits(double(int32_t(a)))), EXACT(bits(double(float(x)))),
           EXACT(int64_t(int32_t(a))), EXACT(abs(x) < 2147483648.0 ? int32_t(x) : 0),
           EXACT(abs(x) < 4294967296.0 ? uint32_t(abs(x)) : 0U), EXACT(abs(x) < 9e18 ? int64_t(x) : 0L),
           EXACT(abs(x) < 1e19 ? uint64_t(abs(x)) : 0UL), EXACT(abs(x) < 9e18 ? int64_t(float(x)) : 0L),
           SAME_AS("isnan(x) ? 0 : int(x)", isnan(x) ? 0 : int32_t(std::clamp(x, -0x1p31, 0x1p31 - 1)))});
}

TEST_CASE("16-bit and 8-bit integers") {
    check({EXACT(uint16_t(uint16_t(a) + uint16_t(b))), EXACT(int8_t(int8_t(a) * int8_t(b))),
           EXACT(int16_t(a) < int16_t(b)), EXACT(uint8_t(a) < uint8_t(b)), EXACT(int16_t(a) >> 3),
           EXACT(uint8_t(~uint8_t(a))), EXACT(int8_t(a) / int8_t(-3)), EXACT(max(int8_t(a), int8_t(b))),
           EXACT(bits(double(int16_t(a)))), EXACT(int64_t(int8_t(uint16_t(a)))),
           SAME_AS("pack32(unpack8(uint(a)).wzyx)", std::byteswap(uint32_t(a))),
           SAME_AS("pack64(unpack16(a).yzwx)", std::rotr(a, 16)),
           SAME_AS("pack16(u8vec2(a, b))", (a & 255) | (b & 255) << 8)});
}

// Whole numbers up to 2,048 are exact in a half, and from there to 4,096 it has the even ones.
TEST_CASE("halves round after each operation") {
    check({SAME_AS("float16_t(a & 2047) + float16_t(b & 2047)",
                   (a & 2047) + (b & 2047) <= 2048 ? double((a & 2047) + (b & 2047))
                                                   : 2 * std::nearbyint(double((a & 2047) + (b & 2047)) / 2)),
           SAME_AS("packFloat2x16(f16vec2(a & 1, -2.0))", 0xc000'0000 | (a & 1) * 0x3c00),
           SAME_AS("dot(f16vec2(a & 15, 2), f16vec2(b & 15, 3))", (a & 15) * (b & 15) + 6)});
}

}
}
