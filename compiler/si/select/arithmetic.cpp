// Operations that give a word: on the scalar unit where the value lives in an SGPR, and otherwise on the vector unit.
#include "compiler/si/select/selection.hpp"

#include <algorithm>

namespace lanewise::si::codegen {
namespace {

using enum Opcode;
using ir::Op;

struct Choice {
    Op op;
    std::optional<Opcode> scalar;
    Opcode vector;
    std::optional<Opcode> swapped; // the same with its sources exchanged, where it does not commute
    std::optional<uint32_t> extra; // a constant last operand
};

constexpr Choice choices[] = {
    {Op::iadd, s_add_i32, v_add_i32},
    {Op::isub, s_sub_i32, v_sub_i32, v_subrev_i32},
    {Op::imul, s_mul_i32, v_mul_lo_u32},
    {Op::umul_high, {}, v_mul_hi_u32},
    {Op::imul_high, {}, v_mul_hi_i32},
    {Op::imin, s_min_i32, v_min_i32},
    {Op::imax, s_max_i32, v_max_i32},
    {Op::umin, s_min_u32, v_min_u32},
    {Op::umax, s_max_u32, v_max_u32},
    {Op::iand, s_and_b32, v_and_b32},
    {Op::ior, s_or_b32, v_or_b32},
    {Op::ixor, s_xor_b32, v_xor_b32},
    {Op::inot, s_not_b32, v_not_b32},
    {Op::shl, s_lshl_b32, v_lshl_b32, v_lshlrev_b32},
    {Op::ushr, s_lshr_b32, v_lshr_b32, v_lshrrev_b32},
    {Op::ishr, s_ashr_i32, v_ashr_i32, v_ashrrev_i32},
    {Op::uextract, s_bfe_u32, v_bfe_u32},
    {Op::iextract, s_bfe_i32, v_bfe_i32},
    {Op::bit_select, {}, v_bfi_b32},
    {Op::bit_count, s_bcnt1_i32_b32, v_bcnt_u32_b32, {}, 0},
    {Op::bit_reverse, s_brev_b32, v_bfrev_b32},
    {Op::trailing_zeros, s_ff1_i32_b32, v_ffbl_b32},
    {Op::leading_zeros, s_flbit_i32_b32, v_ffbh_u32},
    {Op::fneg, s_xor_b32, v_xor_b32, {}, 0x80000000},
    {Op::fabs, s_and_b32, v_and_b32, {}, 0x7fffffff},
    {Op::fadd, {}, v_add_f32},
    {Op::fsub, {}, v_sub_f32, v_subrev_f32},
    {Op::fmul, {}, v_mul_f32},
    {Op::ffma, {}, v_fma_f32},
    {Op::fmin, {}, v_min_f32},
    {Op::fmax, {}, v_max_f32},
    {Op::ffloor, {}, v_floor_f32},
    {Op::ffract, {}, v_fract_f32},
    {Op::fceil, {}, v_ceil_f32},
    {Op::ftrunc, {}, v_trunc_f32},
    {Op::fround_even, {}, v_rndne_f32},
    {Op::frcp, {}, v_rcp_f32},
    {Op::frsq, {}, v_rsq_f32},
    {Op::fsqrt, {}, v_sqrt_f32},
    {Op::fexp2, {}, v_exp_f32},
    {Op::flog2, {}, v_log_f32},
    {Op::fsin, {}, v_sin_f32},
    {Op::fcos, {}, v_cos_f32},
    {Op::i2f, {}, v_cvt_f32_i32},
    {Op::u2f, {}, v_cvt_f32_u32},
    {Op::f2i, {}, v_cvt_i32_f32},
    {Op::f2u, {}, v_cvt_u32_f32},
    {Op::f2half, {}, v_cvt_f16_f32},
    {Op::half2f, {}, v_cvt_f32_f16},
};

const Choice& choice_for(Op op) {
    const auto* choice = std::ranges::find(choices, op, &Choice::op);
    if (choice == std::end(choices))
        throw std::logic_error(std::format("SI has no instruction for {}", info(op).name));
    return *choice;
}

bool try_scalar(Selection& s, const ir::Instruction& each, const Choice& choice, Ref dst) {
    if (!choice.scalar)
        return false;
    Ref second = each.operands.size() > 1 ? s[each.operands[1]] : Ref{};
    if (each.operands.size() == 3) {
        // The scalar extract takes offset and width in one operand.
        const Ref width = s[each.operands[2]];
        if (!second.is_constant() || !width.is_constant())
            return false;
        second = Ref::constant(second.bits % 32 | width.bits % 32 << 16);
    } else if (choice.extra && info(*choice.scalar).profile[Slot::src1]) {
        second = Ref::constant(*choice.extra);
    }
    s.scalar(*choice.scalar, dst, s[each.operands[0]], second);
    return true;
}

void select_vector(Selection& s, const ir::Instruction& each, const Choice& choice, Ref dst) {
    if (s.optimise && select_combined(s, each, dst))
        return;
    const Opcode opcode = s.has_24_bit_factors(each) ? v_mul_u32_u24 : choice.vector;
    const bool takes_floats = info(opcode).profile[Slot::src0].type == Type::f32;
    Sources sources;
    for (const ir::Value operand : each.operands)
        sources.push_back(takes_floats ? float_source(s, operand) : Source{s[operand]});
    if (choice.extra)
        sources.push_back({Ref::constant(*choice.extra)});
    emit_vector(s, opcode, choice.swapped, dst, sources);
}

}

void select_arithmetic(Selection& s, const ir::Instruction& instruction) {
    const Choice& choice = choice_for(instruction.op);
    const Ref dst = s.define(instruction.result());
    if (dst.is_vector()) {
        select_vector(s, instruction, choice, dst);
    } else if (!try_scalar(s, instruction, choice, dst)) {
        const Ref in_all_lanes = s.function.make_temp(vector_file);
        select_vector(s, instruction, choice, in_all_lanes);
        s.bind(instruction.result(), s.in_sgpr(in_all_lanes));
    }
}

}
