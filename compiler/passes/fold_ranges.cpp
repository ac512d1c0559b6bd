// Drops the work that the ranges of its operands make needless: a comparison whose answer is known, a clamp that never
// clamps, a mask that clears nothing. Signed operations on numbers that cannot be negative become the unsigned ones,
// which are cheaper or fold further.
#include "compiler/analysis/ranges.hpp"
#include "compiler/passes/passes.hpp"

#include <bit>

namespace lanewise::ir {
namespace {

using enum Op;

// Whether `x op y` is x, for every x and y in these ranges.
bool keeps_first(Op op, Range x, Range y) {
    switch (op) {
    case imin:
    case umin: return Ranges::of(op == imin ? ige : uge, y, x).least == 1;
    case imax:
    case umax: return Ranges::of(op == imax ? ige : uge, x, y).least == 1;
    case urem: return Ranges::of(ult, x, y).least == 1;
    case iand: {
        const uint32_t never_set = (1U << x.low_zeros) - 1;
        return y.least == y.most && x.fits(std::countr_one(uint32_t(y.least) | never_set));
    }
    default: return false;
    }
}

std::optional<Value> fold_binary(Builder& b, const Instruction& each, const Ranges& ranges) {
    const Value x = each.operands[0], y = each.operands[1];
    if (const Range result = ranges[each.result()]; result.least == result.most)
        return b.shader().values.constant(uint32_t(result.least), b.shader().values.type(each.result()));
    if (keeps_first(each.op, ranges[x], ranges[y]))
        return x;
    if (has(each.op, trait::commutative) && keeps_first(each.op, ranges[y], ranges[x]))
        return y;
    return std::nullopt;
}

bool make_unsigned(Instruction& each, const Ranges& ranges) {
    const bool divides = each.op == idiv || each.op == irem;
    if ((!divides && each.op != ishr) || !ranges[each.operands[0]].fits(31) ||
        (divides && !ranges[each.operands[1]].fits(31)))
        return false;
    each.op = each.op == idiv ? udiv : each.op == irem ? urem : ushr;
    return true;
}

}

bool fold_ranges(Shader& shader) {
    const Ranges ranges(shader);
    bool changed = false;
    const bool replaced = replace_instructions(shader, [&](Builder& b, Instruction& each) -> std::optional<Value> {
        if (info(each.op).operands != "ii" || each.results.size() != 1 || !is_pure(shader, each))
            return std::nullopt;
        changed |= make_unsigned(each, ranges);
        return fold_binary(b, each, ranges);
    });
    return changed || replaced;
}

}
