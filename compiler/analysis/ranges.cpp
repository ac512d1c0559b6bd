// Bounds each word in one walk forwards. A loop's parameter is bounded only if it counts towards a guard.
#include "compiler/analysis/ranges.hpp"

#include "compiler/analysis/loops.hpp"
#include "compiler/compiler.hpp"

#include <algorithm>
#include <bit>

namespace lanewise::ir {
namespace {

constexpr int64_t words = int64_t{1} << 32;

// Brings `least` among the signed words. A value that may be anything still keeps its low zeros.
Range between(int64_t least, int64_t most, unsigned low_zeros = 0) {
    low_zeros = std::min(low_zeros, 31U);
    const int64_t multiples = -(int64_t{1} << low_zeros);
    if (most - least >= words)
        return {0, UINT32_MAX & multiples, low_zeros};
    const int64_t start = int32_t(least);
    return {start, std::max(start, (start + (most - least)) & multiples), low_zeros};
}

Range anything(unsigned low_zeros) { return between(0, words, low_zeros); }

Range either(Range a, Range b) {
    return between(std::min(a.least, b.least), std::max(a.most, b.most), std::min(a.low_zeros, b.low_zeros));
}

Range product(Range a, Range b) {
    if (std::max(a.most, b.most) > INT32_MAX)
        return anything(a.low_zeros + b.low_zeros);
    const auto [least, most] = std::minmax({a.least * b.least, a.least * b.most, a.most * b.least, a.most * b.most});
    return between(least, most, a.low_zeros + b.low_zeros);
}

Range shifted(Op op, Range a, Range count) {
    const bool is_fixed = count.least == count.most;
    const unsigned shift = is_fixed ? uint32_t(count.least) % 32 : 0;
    if (op == Op::shl)
        return is_fixed ? product(a, between(int64_t{1} << shift, int64_t{1} << shift, shift)) : anything(a.low_zeros);
    a = a.read(op == Op::ishr);
    return is_fixed ? between(a.least >> shift, a.most >> shift, a.low_zeros - std::min(a.low_zeros, shift))
                    : between(std::min<int64_t>(a.least, 0), std::max<int64_t>(a.most, 0));
}

Range extreme(Op op, Range a, Range b) {
    const bool is_signed = op == Op::imin || op == Op::imax;
    const auto pick = [&](int64_t x, int64_t y) {
        return op == Op::imin || op == Op::umin ? std::min(x, y) : std::max(x, y);
    };
    a = a.read(is_signed);
    b = b.read(is_signed);
    return between(pick(a.least, b.least), pick(a.most, b.most), std::min(a.low_zeros, b.low_zeros));
}

Range of_unsigned(Op op, Range a, Range b) {
    switch (op) {
    case Op::umul_high: return between(0, int64_t(uint64_t(a.most) * uint64_t(b.most) >> 32));
    case Op::iand: return between(0, std::min(a.most, b.most), std::max(a.low_zeros, b.low_zeros));
    case Op::ior:
    case Op::ixor:
        return between(0, (int64_t{1} << std::bit_width(uint64_t(a.most | b.most))) - 1,
                       std::min(a.low_zeros, b.low_zeros));
    case Op::udiv: return b.least > 0 ? between(0, a.most / b.least) : Range{};
    case Op::urem: return b.least > 0 ? between(0, std::min(a.most, b.most - 1)) : Range{};
    default: return {};
    }
}

// A boolean is 0 or 1.
Range less(Range a, Range b, bool is_signed) {
    a = a.read(is_signed);
    b = b.read(is_signed);
    return {a.most < b.least, a.least < b.most};
}

Range opposite(Range truth) { return {1 - truth.most, 1 - truth.least}; }

Range differ(Range a, Range b) { return {less(a, b, true).least | less(b, a, true).least, 1}; }

// A counter starts at `first`, and has each later value only because the one before passed the test.
Range counted(Range first, Range bound, const ExitTest& test, unsigned low_zeros) {
    first = first.read(test.is_signed);
    bound = bound.read(test.is_signed);
    const int64_t overshoot = (test.after_step ? 0 : test.step) - (test.inclusive ? 0 : test.step > 0 ? 1 : -1);
    const int64_t least = test.step > 0 ? first.least : std::min(first.least, bound.least + overshoot);
    const int64_t most = test.step < 0 ? first.most : std::max(first.most, bound.most + overshoot);
    const Range type = Range{}.read(test.is_signed);
    const int64_t ahead = test.after_step ? test.step : 0;
    const bool may_wrap = std::min(least, least + ahead) < type.least || std::max(most, most + ahead) > type.most;
    return may_wrap ? anything(low_zeros) : between(least, most, low_zeros);
}

}

Range Range::as_unsigned() const {
    if (most < 0)
        return {least + words, most + words, low_zeros};
    return least >= 0 && most < words ? *this : anything(low_zeros);
}

Range Range::as_signed() const { return most <= INT32_MAX ? *this : between(INT32_MIN, INT32_MAX, low_zeros); }

Ranges::Ranges(const Shader& shader) : shader_(shader) {
    Definitions definitions;
    visit(shader.body, definitions);
}

Range Ranges::operator[](Value value) const {
    const std::optional<uint32_t> bits = shader_.values.constant_bits(value);
    return bits ? between(*bits, *bits, std::countr_zero(*bits)) : ranges_[value];
}

Range Ranges::of(Op op, Range a, Range b) {
    switch (op) {
    case Op::iadd: return between(a.least + b.least, a.most + b.most, std::min(a.low_zeros, b.low_zeros));
    case Op::isub: return between(a.least - b.most, a.most - b.least, std::min(a.low_zeros, b.low_zeros));
    case Op::imul: return product(a, b);
    case Op::ieq: return opposite(differ(a, b));
    case Op::ine: return differ(a, b);
    case Op::ilt:
    case Op::ult: return less(a, b, op == Op::ilt);
    case Op::ige:
    case Op::uge: return opposite(less(a, b, op == Op::ige));
    case Op::shl:
    case Op::ushr:
    case Op::ishr: return shifted(op, a, b);
    case Op::imin:
    case Op::imax:
    case Op::umin:
    case Op::umax: return extreme(op, a, b);
    case Op::idiv:
    case Op::irem: return a.fits(31) && b.fits(31) ? of_unsigned(op == Op::idiv ? Op::udiv : Op::urem, a, b) : Range{};
    default: return of_unsigned(op, a.as_unsigned(), b.as_unsigned());
    }
}

Range Ranges::of_result(const Instruction& instruction) const {
    const auto operand = [&](size_t i) { return (*this)[instruction.operands[i]]; };
    switch (instruction.op) {
    case Op::local_id: return {0, shader_.group_size[instruction.slot] - 1};
    case Op::group_id: return {0, compiler::most_groups(instruction.slot, shader_.group_size) - 1};
    case Op::group_count: return {1, compiler::most_groups(instruction.slot, shader_.group_size)};
    case Op::lane_id: return {0, wave_size - 1};
    case Op::bit_count: return {0, 32};
    case Op::trailing_zeros:
    case Op::leading_zeros: return {-1, 31};
    case Op::f2half: return {0, 0xffff};
    case Op::band: return {0, operand(0).most != 0 && operand(1).most != 0};
    case Op::select:
        return operand(0).most == 0 ? operand(2) : operand(0).least == 1 ? operand(1) : either(operand(1), operand(2));
    case Op::uextract: return {0, (1U << shader_.values.constant_bits(instruction.operands[2]).value_or(31) % 32) - 1};
    default: return info(instruction.op).operands == "ii" ? of(instruction.op, operand(0), operand(1)) : Range{};
    }
}

// Whatever the loop itself computes has no range yet, so a step or bound that varies does no harm.
void Ranges::bound_parameters(const Instruction& loop, const Definitions& definitions) {
    const Block& body = loop.blocks[0];
    std::vector<Range> bounds(body.parameters.size());
    for (size_t i = 0; i < bounds.size(); ++i)
        if (const std::optional<Value> step = step_of(loop, i, definitions))
            bounds[i] = anything(std::min((*this)[loop.operands[i]].low_zeros, (*this)[*step].low_zeros));
    for (const Instruction& each : body.instructions)
        if (const auto test = exit_test(shader_, definitions, loop, each))
            bounds[test->counter] = counted((*this)[loop.operands[test->counter]], (*this)[test->bound], *test,
                                            bounds[test->counter].low_zeros);
    for (size_t i = 0; i < bounds.size(); ++i)
        ranges_[body.parameters[i]] = bounds[i];
}

// Definitions are needed, and so noted, only for a loop's own block.
void Ranges::visit(const Block& block, Definitions& definitions) {
    for (const Instruction& each : block.instructions) {
        if (repeats(each)) {
            for (const Instruction& inner : each.blocks[0].instructions)
                for (const Value result : inner.results)
                    definitions[result] = &inner;
            bound_parameters(each, definitions);
        }
        for (const Block& inner : each.blocks)
            visit(inner, definitions);
        if (each.blocks.empty() && each.results.size() == 1) {
            const Range range = of_result(each);
            ranges_[each.result()] = range;
        } else if (!each.blocks.empty() && !each.results.empty()) {
            const std::vector<const Instruction*> exits = exits_of(each);
            for (size_t i = 0; i < each.results.size() && !exits.empty(); ++i) {
                Range range = (*this)[exits[0]->operands[i]];
                for (const Instruction* exit : exits)
                    range = either(range, (*this)[exit->operands[i]]);
                ranges_[each.results[i]] = range;
            }
        }
    }
}

}
