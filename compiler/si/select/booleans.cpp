// Comparisons, logic on lane masks, and selects.
//
// SCC is one bit that nearly every scalar instruction overwrites, so no value is kept in it. A uniform comparison is
// made again right before each branch or select that wants it there.
#include "compiler/si/select/selection.hpp"

#include <algorithm>

namespace lanewise::si::codegen {
namespace {

using enum Opcode;
using ir::Op;

struct Comparison {
    Op op;
    std::optional<Opcode> scalar;
    Opcode vector, swapped;
    Opcode negated, negated_swapped;
};

constexpr Comparison comparisons[] = {
    {Op::ieq, s_cmp_eq_u32, v_cmp_eq_u32, v_cmp_eq_u32, v_cmp_ne_u32, v_cmp_ne_u32},
    {Op::ine, s_cmp_lg_u32, v_cmp_ne_u32, v_cmp_ne_u32, v_cmp_eq_u32, v_cmp_eq_u32},
    {Op::ilt, s_cmp_lt_i32, v_cmp_lt_i32, v_cmp_gt_i32, v_cmp_ge_i32, v_cmp_le_i32},
    {Op::ige, s_cmp_ge_i32, v_cmp_ge_i32, v_cmp_le_i32, v_cmp_lt_i32, v_cmp_gt_i32},
    {Op::ult, s_cmp_lt_u32, v_cmp_lt_u32, v_cmp_gt_u32, v_cmp_ge_u32, v_cmp_le_u32},
    {Op::uge, s_cmp_ge_u32, v_cmp_ge_u32, v_cmp_le_u32, v_cmp_lt_u32, v_cmp_gt_u32},
    {Op::feq, {}, v_cmp_eq_f32, v_cmp_eq_f32, v_cmp_neq_f32, v_cmp_neq_f32},
    {Op::fne, {}, v_cmp_neq_f32, v_cmp_neq_f32, v_cmp_eq_f32, v_cmp_eq_f32},
    {Op::flt, {}, v_cmp_lt_f32, v_cmp_gt_f32, v_cmp_nlt_f32, v_cmp_ngt_f32},
    {Op::fge, {}, v_cmp_ge_f32, v_cmp_le_f32, v_cmp_nge_f32, v_cmp_nle_f32},
};

const Comparison* comparison_of(const ir::Instruction* each) {
    const auto* row =
        each == nullptr ? std::end(comparisons) : std::ranges::find(comparisons, each->op, &Comparison::op);
    return row == std::end(comparisons) ? nullptr : row;
}

bool is_scalar_comparison(const Selection& s, const ir::Instruction* each) {
    const Comparison* row = comparison_of(each);
    return row != nullptr && row->scalar && !s[each->operands[0]].is_vector() && !s[each->operands[1]].is_vector();
}

void compare(Selection& s, const ir::Instruction& each, Ref dst, bool negated) {
    if (is_scalar_comparison(s, &each)) {
        test_uniform(s, each.result());
        s.scalar(s_cselect_b64, dst, Ref::constant(negated ? 0 : -1, 2), Ref::constant(negated ? -1 : 0, 2));
        return;
    }
    const Comparison& row = *comparison_of(&each);
    const auto source = [&](ir::Value operand) { return row.scalar ? Source{s[operand]} : float_source(s, operand); };
    emit_vector(s, negated ? row.negated : row.vector, negated ? row.negated_swapped : row.swapped, dst,
                {source(each.operands[0]), source(each.operands[1])});
}

void select_not(Selection& s, ir::Value operand, Ref dst) {
    if (s.uses[operand] == 1 && comparison_of(s.definitions[operand]) != nullptr)
        compare(s, *s.definitions[operand], dst, true);
    else
        s.scalar(s_not_b64, dst, s[operand]);
}

void select_select(Selection& s, const ir::Instruction& each, Ref dst) {
    const ir::Value condition = each.operands[0];
    Ref when_true = s[each.operands[1]], when_false = s[each.operands[2]];
    if (dst.is_vector()) {
        emit_vector(s, v_cndmask_b32, {}, dst, {{when_false}, {when_true}, {s[condition]}});
    } else if (!s.planned.divergent[condition]) {
        if (!test_uniform(s, condition))
            std::swap(when_true, when_false);
        s.scalar(dst.size == 2 ? s_cselect_b64 : s_cselect_b32, dst, when_true, when_false);
    } else {
        const Ref taken = s.scalar(s_and_b64, s.make_mask(), when_true, s[condition])[Slot::dst];
        const Ref left = s.scalar(s_andn2_b64, s.make_mask(), when_false, s[condition])[Slot::dst];
        s.scalar(s_or_b64, dst, taken, left);
    }
}

}

bool test_uniform(Selection& s, ir::Value condition) {
    const ir::Instruction* definition = s.definitions[condition];
    if (s.match(condition, Op::bnot) != nullptr)
        return !test_uniform(s, definition->operands[0]);
    if (is_scalar_comparison(s, definition))
        s.scalar(comparison_of(definition)->scalar.value(), {}, s[definition->operands[0]], s[definition->operands[1]]);
    else
        s.scalar(s_and_b64, s.make_mask(), s[condition], exec_ref);
    return true;
}

void select_boolean(Selection& s, const ir::Instruction& instruction) {
    const Ref dst = s.define(instruction.result());
    const auto logic = [&](Opcode plain, Opcode with_second_inverted) {
        for (const size_t side : {1, 0})
            if (const ir::Instruction* inverse = s.match(instruction.operands[side], Op::bnot))
                return void(
                    s.scalar(with_second_inverted, dst, s[instruction.operands[1 - side]], s[inverse->operands[0]]));
        s.scalar(plain, dst, s[instruction.operands[0]], s[instruction.operands[1]]);
    };
    switch (instruction.op) {
    case Op::band: return logic(s_and_b64, s_andn2_b64);
    case Op::bor: return logic(s_or_b64, s_orn2_b64);
    case Op::bxor: return logic(s_xor_b64, s_xnor_b64);
    case Op::bnot: return select_not(s, instruction.operands[0], dst);
    case Op::select: return select_select(s, instruction, dst);
    default: return compare(s, instruction, dst, false);
    }
}

}
