#include "compiler/analysis/ranges.hpp"
#include "compiler/compiler.hpp"
#include "compiler/ir/evaluate.hpp"
#include "compiler/ir/text.hpp"
#include "compiler/passes/passes.hpp"
#include "compiler/passes/pattern.hpp"
#include "compiler/passes/rewrites.hpp"
#include "tests/harness/harness.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace lanewise::test {
namespace {

using ir::Op;
using Letters = std::array<uint32_t, 4>;

// Faults gather at small numbers, powers of two and their neighbours.
uint32_t awkward_word(std::mt19937& random) {
    switch (random() % 4) {
    case 0: return random() % 40;
    case 1: return (1U << random() % 32) + random() % 3 - 1;
    case 2: return -(random() % 4);
    default: return random() >> random() % 32;
    }
}

uint32_t value_of(const ir::Pattern& pattern, const Letters& letters) {
    if (pattern.kind != ir::Pattern::Kind::operation)
        return pattern.kind == ir::Pattern::Kind::literal ? pattern.bits : letters.at(pattern.letter);
    ir::OperandBits operands{};
    for (size_t i = 0; i < pattern.operands.size(); ++i)
        operands.at(i) = value_of(pattern.operands[i], letters);
    return evaluate(pattern.op, operands).value();
}

// Cuts the letters that stand for booleans down to one bit.
void narrow(const ir::Pattern& pattern, bool is_boolean, Letters& letters) {
    if (is_boolean && pattern.kind == ir::Pattern::Kind::any_value)
        letters.at(pattern.letter) &= 1;
    const auto is_truth = [](const ir::Pattern& each) { return each.type == ir::Type::boolean; };
    for (size_t i = 0; i < pattern.operands.size(); ++i) {
        const char letter = info(pattern.op).operands[i];
        narrow(pattern.operands[i], letter == 'b' || (letter == 't' && std::ranges::any_of(pattern.operands, is_truth)),
               letters);
    }
}

// Runs code with no control flow, in which group_id gives the inputs.
ir::ValueMap<uint32_t> interpret(const ir::Shader& shader, const Extent& inputs) {
    ir::ValueMap<uint32_t> values;
    for (const ir::Instruction& each : shader.body.instructions) {
        ir::OperandBits operands{};
        for (size_t i = 0; i < each.operands.size(); ++i) {
            operands.at(i) = shader.values.constant_bits(each.operands[i]).value_or(values[each.operands[i]]);
            values[each.operands[i]] = operands.at(i);
        }
        if (!each.results.empty())
            values[each.result()] =
                each.op == Op::group_id ? inputs.at(each.slot) : evaluate(each.op, operands).value();
    }
    return values;
}

enum class Way : uint8_t { by_constant, by_float_estimate, by_urcp };

uint32_t lowered(std::string_view op, uint32_t a, uint32_t b, Way way) {
    ir::Shader shader = ir::parse(std::format("%a = group_id @0\n%b = group_id @1\n%q = {} %a, {}\nstore_shared 0, %q",
                                              op, way == Way::by_constant ? std::to_string(b) : "%b"),
                                  "division.ir");
    REQUIRE(lower_division(shader, way == Way::by_urcp));
    return interpret(shader, {a, b, 0})[std::prev(shader.body.instructions.end(), 2)->operands[1]];
}

}

TEST_CASE("every rewrite keeps the value") {
    std::mt19937 random(1);
    for (const ir::Rewrite& rewrite : ir::all_rewrites()) {
        CAPTURE(rewrite.pattern);
        const ir::Pattern before = ir::parse_pattern(rewrite.pattern), after = ir::parse_pattern(rewrite.replacement);
        const bool exact = rewrite.exactness == ir::Rewrite::exact;
        // A logarithm's rounding error is multiplied by the exponent, so there it is the pattern that is off.
        const int tolerance = exact ? 0 : contains(rewrite.pattern, "flog2") ? 32 : 3;
        int tried = 0, wrong = 0;
        for (int attempt = 0; attempt < 2000; ++attempt) {
            Letters letters{};
            for (uint32_t& letter : letters)
                letter = exact ? awkward_word(random) : std::bit_cast<uint32_t>(float(random() % 9999 + 1) / 64);
            letters[2] = exact && attempt % 8 == 0 ? ~letters[1] : letters[2];
            narrow(before, false, letters);
            if (rewrite.condition != nullptr && !rewrite.condition({letters[0], letters[1], letters[2], letters[3]}))
                continue;
            ++tried;
            const int64_t ulps = int64_t{value_of(before, letters)} - value_of(after, letters);
            wrong += std::abs(ulps) > tolerance ? 1 : 0;
        }
        CHECK(tried > 100);
        CHECK(wrong == 0);
    }
}

TEST_CASE("lowered division agrees with the host's") {
    std::mt19937 random(2);
    for (int attempt = 0; attempt < 9000; ++attempt) {
        const uint32_t b = std::max(awkward_word(random), 1U);
        // Just below a multiple of the divisor is where an estimate goes wrong.
        const uint32_t a = attempt % 3 == 0 ? ~0U / b * b - random() % 2 : awkward_word(random);
        const int64_t signed_a = int32_t(a), signed_b = int32_t(b);
        const auto way = Way(attempt / 3 % 3);
        INFO(a, " by ", b);
        REQUIRE(lowered("udiv", a, b, way) == a / b);
        REQUIRE(lowered("urem", a, b, way) == a % b);
        REQUIRE(lowered("idiv", a, b, way) == uint32_t(signed_a / signed_b));
        REQUIRE(lowered("irem", a, b, way) == uint32_t(signed_a % signed_b));
    }
}

TEST_CASE("every value lies in its range") {
    constexpr std::array ops{Op::iadd, Op::isub, Op::imul, Op::umul_high, Op::iand, Op::ior,  Op::ixor,
                             Op::shl,  Op::ushr, Op::ishr, Op::umin,      Op::umax, Op::imin, Op::imax,
                             Op::ieq,  Op::ine,  Op::ilt,  Op::ige,       Op::ult,  Op::uge};
    std::mt19937 random(3);
    for (int program = 0; program < 3000; ++program) {
        ir::Shader shader;
        ir::Builder b(shader, shader.body);
        ir::Values made{b(Op::group_id)};
        const auto operand = [&] {
            return random() % 2 == 0 ? made[random() % made.size()] : b.word(awkward_word(random));
        };
        while (made.size() < 12) {
            const ir::Value first = operand(), second = operand();
            made.push_back(b(ops[random() % ops.size()], first, second));
        }
        const ir::Ranges ranges(shader);
        const auto values =
            interpret(shader, {awkward_word(random) % compiler::most_groups(0, shader.group_size), 0, 0});
        for (const ir::Value value : made)
            if (uint32_t(values[value] - ranges[value].least) > ranges[value].most - ranges[value].least ||
                unsigned(std::countr_zero(values[value])) < ranges[value].low_zeros)
                FAIL(print(shader, value), " is ", values[value], " in\n", print(shader));
    }
}

}
