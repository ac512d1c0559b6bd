#include "tests/random_programs/expressions.hpp"

#include "support/format.hpp"
#include "tests/random_programs/generator.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <format>

namespace lanewise::test {
namespace {

using U = uint32_t;

struct Operation {
    const char* glsl;
    U (*meaning)(U a, U b);
};

constexpr int32_t i(U a) { return int32_t(a); }

constexpr Operation integer_operations[] = {
    {"({0} + {1})", [](U a, U b) { return a + b; }},
    {"({0} + {1})", [](U a, U b) { return a + b; }},
    {"({0} - {1})", [](U a, U b) { return a - b; }},
    {"({0} * {1})", [](U a, U b) { return a * b; }},
    {"(({0} & 0xfffu) * ({1} >> 9) + 77u)", [](U a, U b) { return (a & 0xfff) * (b >> 9) + 77; }},
    {"({0} & {1})", [](U a, U b) { return a & b; }},
    {"({0} | ~{1})", [](U a, U b) { return a | ~b; }},
    {"({0} ^ {1})", [](U a, U b) { return a ^ b; }},
    {"({0} << ({1} & 31u))", [](U a, U b) { return a << b % 32; }},
    {"({0} >> ({1} & 31u))", [](U a, U b) { return a >> b % 32; }},
    {"uint(int({0}) >> ({1} & 31u))", [](U a, U b) { return U(i(a) >> b % 32); }},
    {"({0} << 11 | {1} >> 21)", [](U a, U b) { return a << 11 | b >> 21; }},
    {"({0} / max({1}, 1u))", [](U a, U b) { return a / std::max(b, 1U); }},
    {"({0} % max({1}, 1u))", [](U a, U b) { return a % std::max(b, 1U); }},
    {"uint(int({0}) / (int({1}) & ~2 | 1))", [](U a, U b) { return U(i(a) / ((i(b) & ~2) | 1)); }},
    {"min({0}, {1})", [](U a, U b) { return std::min(a, b); }},
    {"(({0} & 0x3ffu) / max({1} & 63u, 1u))", [](U a, U b) { return (a & 0x3ff) / std::max(b & 63, 1U); }},
    {"uint(int({0} >> 1) % (int({1} >> 2) | 2))", [](U a, U b) { return U(i(a >> 1) % (i(b >> 2) | 2)); }},
    {"uint(int({0}) / 8 + int({1}) / -7)", [](U a, U b) { return U(i(a) / 8 + i(b) / -7); }},
    {"uint((int({0}) >> 12) * (int({1} & 255u) - 99) + 5)",
     [](U a, U b) { return U((i(a) >> 12) * (i(b & 255) - 99) + 5); }},
    {"((({0} >> 10) << 3) + {1})", [](U a, U b) { return (a >> 10 << 3) + b; }},
    {"uint(clamp(int({0}), -9, int({1} & 63u)))", [](U a, U b) { return U(std::clamp(i(a), -9, i(b & 63))); }},
    {"max(max({0}, 7u), {1})", [](U a, U b) { return std::max({a, 7U, b}); }},
    {"({0} & 0xff00ffu | {1} & 0xff00ff00u)", [](U a, U b) { return (a & 0xff00ff) | (b & 0xff00ff00); }},
    {"uint(max(int({0}), int({1})))", [](U a, U b) { return U(std::max(i(a), i(b))); }},
    {"(uint(bitCount({0})) + bitfieldReverse({1} + k0 - k0))",
     [](U a, U b) {
         U reversed = 0;
         for (int bit = 0; bit < 32; ++bit)
             reversed |= (b >> bit & 1) << (31 - bit);
         return U(std::popcount(a)) + reversed;
     }},
    {"uint(findLSB({0}) - findMSB({1}))",
     [](U a, U b) { return U((a == 0 ? -1 : std::countr_zero(a)) - (31 - std::countl_zero(b))); }},
    {"bitfieldExtract({0}, int({1} & 15u), 9)", [](U a, U b) { return a >> b % 16 & 511; }},
};

// On numbers this small, floats are exact, so the host and the shader must agree to the bit.
constexpr float f(U a) { return float(int(a & 255) - 128); }

constexpr Operation float_operations[] = {
    {"{0} * {1} + 1000.0", [](U a, U b) { return U(int(f(a) * f(b) + 1000)); }},
    {"{0} * 37.0 - {1}", [](U a, U b) { return U(int(f(a) * 37 - f(b))); }},
    {"{0} * 37.0 + {1}", [](U a, U b) { return U(int(f(a) * 37 + f(b))); }},
    {"3.0 - abs({0}) * -{1}", [](U a, U b) { return U(int(3 - std::abs(f(a)) * -f(b))); }},
    {"min(-{0}, {1}) + max({1}, 5.0)", [](U a, U b) { return U(int(std::min(-f(a), f(b)) + std::max(f(b), 5.0F))); }},
    {"floor({0} * 0.25) - ceil({1} * 0.125)",
     [](U a, U b) { return U(int(std::floor(f(a) / 4) - std::ceil(f(b) / 8))); }},
    {"!({0} < {1}) ? -abs({0}) : 100.0", [](U a, U b) { return U(int(!(f(a) < f(b)) ? -std::abs(f(a)) : 100)); }},
    {"clamp({0} * 0.03125 + {1} * 0.015625, 0.0, 1.0) * 64.0",
     [](U a, U b) { return U(std::clamp(f(a) * 2 + f(b), 0.0F, 64.0F)); }},
    {"floor(({0} - {1}) * 0.5) + ({0} + 3.0) * 4.0",
     [](U a, U b) { return U(int(std::floor((f(a) - f(b)) / 2) + (f(a) + 3) * 4)); }},
    {"fract({0} * 0.125) * 8.0 + min(min({0}, {1}), 2.0)",
     [](U a, U b) { return U(int(float(a % 8) + std::min({f(a), f(b), 2.0F}))); }},
    {"{0} >= 33.0 ? {1} : {0}", [](U a, U b) { return U(int(f(a) >= 33 ? f(b) : f(a))); }},
};

constexpr Operation comparisons[] = {
    {"({0} < {1})", [](U a, U b) -> U { return a < b; }},
    {"({0} >= {1})", [](U a, U b) -> U { return a >= b; }},
    {"(int({0}) <= int({1}))", [](U a, U b) -> U { return i(a) <= i(b); }},
    {"(({0} & 3u) == ({1} & 3u))", [](U a, U b) -> U { return a % 4 == b % 4; }},
    {"(({0} & 1u) != ({1} & 1u))", [](U a, U b) -> U { return a % 2 != b % 2; }},
    {"(float({0} & 255u) > float({1} & 255u))", [](U a, U b) -> U { return a % 256 > b % 256; }},
};

constexpr Operation logic[] = {
    {"({0} && {1})", [](U a, U b) -> U { return a & b; }},
    {"({0} || {1})", [](U a, U b) -> U { return a | b; }},
    {"({0} != {1})", [](U a, U b) -> U { return a ^ b; }},
    {"(!{0} && {1})", [](U a, U b) -> U { return (a ^ 1) & b; }},
};

Expression apply(const Operation& operation, const Expression& a, const Expression& b) {
    return {format_dynamic(operation.glsl, a.text, b.text),
            [meaning = operation.meaning, a = a.value, b = b.value](const Invocation& at) {
                return meaning(a(at), b(at));
            }};
}

Expression choose(const Expression& condition, const Expression& a, const Expression& b) {
    return {std::format("({} ? {} : {})", condition.text, a.text, b.text),
            [=](const Invocation& at) { return condition.value(at) != 0 ? a.value(at) : b.value(at); }};
}

}

// A few programs have more uniform values than there are SGPRs, or more values than there are VGPRs. Others have more
// than fit the fewest registers that the compiler can be given, which on R600 have four channels each.
ExpressionMaker::ExpressionMaker(uint32_t seed, std::set<unsigned> left_out)
    : random_(seed), left_out_(std::move(left_out)) {
    uniform_words = seed % 50 == 3 ? 120 : seed % 10 == 3 ? 36 : 2;
    word_count = uniform_words + (seed % 50 == 7 ? 280 : seed % 10 == 7 ? 44 : seed % 20 == 9 ? 200 : 4);
    array_sizes = {2 + below(7), 9 + below(8), seed % 16 == 0 ? 140 + below(20) : 3, 4, 4};
}

std::string ExpressionMaker::element(unsigned array, const std::string& index) {
    constexpr std::array forms{"a0[{}]", "a1[{}]", "a2[{}]", "own[5u * gl_LocalInvocationIndex + {}]",
                               "spare[4u * id + {}]"};
    return format_dynamic(forms.at(array), index);
}

Expression ExpressionMaker::constant(uint32_t number) {
    return {std::format("{}u", number), [=](const Invocation&) { return number; }};
}

uint32_t ExpressionMaker::awkward_word() {
    switch (below(4)) {
    case 0: return below(9);
    case 1: return (1U << below(32)) - below(2);
    case 2: return below(1000);
    default: return random_();
    }
}

Expression ExpressionMaker::leaf(bool uniform) {
    const uint32_t number = awkward_word(), variable = below(uniform ? uniform_words : word_count);
    const uint32_t counter = below(std::max(counters_in_scope, 1U));
    switch (below(uniform ? 7 : 9)) {
    case 0: return {"k0", [](const Invocation& at) { return at.k0; }};
    case 1: return {"(k1 + gl_WorkGroupID.x)", [](const Invocation& at) { return at.k1 + at.group; }};
    case 2:
        if (counters_in_scope != 0)
            return {std::format("i{}", counter), [=](const Invocation& at) { return at.counters[counter]; }};
        [[fallthrough]];
    case 3: return constant(number);
    case 7: return {"id", [](const Invocation& at) { return at.id; }};
    default: return {std::format("v{}", variable), [=](const Invocation& at) { return at.words[variable]; }};
    }
}

Expression ExpressionMaker::index_into(unsigned array, bool uniform) {
    const Expression base = word(1, uniform);
    const uint32_t offset = below(std::min(array_sizes[array], 3U)), span = array_sizes[array] - offset;
    return {std::format("{} % {}u + {}u", base.text, span, offset),
            [=](const Invocation& at) { return base.value(at) % span + offset; }};
}

Expression ExpressionMaker::table_lookups() {
    std::string text = "0u";
    uint32_t sum = 0;
    for (uint32_t terms = 1 + below(6); terms > 0; --terms) {
        const uint32_t at = below(RandomProgram::table_words);
        text += std::format(" + table[{}]", at);
        sum += at * RandomProgram::table_step;
    }
    return {std::format("({})", text), constant(sum).value};
}

Expression ExpressionMaker::integer_operation(unsigned depth, bool uniform) {
    const Expression a = word(depth, uniform),
                     b = below(4) == 0 ? constant(awkward_word()) : word(depth, uniform || below(3) == 0);
    return apply(integer_operations[below(std::size(integer_operations))], a, b);
}

Expression ExpressionMaker::float_operation(unsigned depth, bool uniform) {
    Expression a = word(depth, uniform), b = word(depth, uniform || below(3) == 0);
    for (Expression* operand : {&a, &b})
        operand->text = std::format("float(int({} & 255u) - 128)", operand->text);
    Expression result = apply(float_operations[below(std::size(float_operations))], a, b);
    result.text = std::format("uint(int({}))", result.text);
    return result;
}

Expression ExpressionMaker::word(unsigned depth, bool uniform) {
    const Expression simple = leaf(uniform);
    if (depth == 0 || below(6) == 0)
        return simple;
    const Expression made = compound(depth, uniform);
    return keeps_piece() ? made : simple;
}

Expression ExpressionMaker::compound(unsigned depth, bool uniform) {
    const uint32_t kind = below(12), array = below(array_sizes.size());
    if (kind == 0) {
        const Expression test = condition(depth - 1, uniform), a = word(depth - 1, uniform),
                         b = word(depth - 1, uniform);
        return choose(test, a, b);
    }
    if (kind == 1 && below(4) == 0)
        return table_lookups();
    if (kind == 1) {
        const Expression at = word(depth - 1, uniform);
        const uint32_t offset = below(4);
        return {std::format("inputs[({} & 127u) + {}u]", at.text, offset),
                [=](const Invocation& each) { return each.inputs[at.value(each) % 128 + offset]; }};
    }
    if (kind == 2 && !uniform) {
        const Expression at = index_into(array, below(2) == 0);
        return {element(array, at.text), [=](const Invocation& each) { return each.arrays[array][at.value(each)]; }};
    }
    return kind == 3 ? float_operation(depth - 1, uniform) : integer_operation(depth - 1, uniform);
}

Expression ExpressionMaker::condition(unsigned depth, bool uniform) {
    const uint32_t kind = below(8), variable = uniform ? 0 : below(boolean_count);
    if (kind == 0)
        return {std::format("b{}", variable), [=](const Invocation& at) { return at.booleans[variable]; }};
    if (kind <= 2 && depth != 0) {
        const Expression a = condition(depth - 1, uniform || below(3) == 0), b = condition(depth - 1, uniform);
        return below(5) == 0 ? choose(a, b, condition(0, uniform)) : apply(logic[below(std::size(logic))], a, b);
    }
    const Expression a = word(depth, uniform), b = word(depth, uniform || below(2) == 0);
    return apply(comparisons[below(std::size(comparisons))], a, b);
}

}
