// SPIR-V's own arithmetic and comparisons. Each is a row that says what happens to one component.
#include "compiler/frontend/instructions/componentwise.hpp"
#include "compiler/frontend/math/real.hpp"
#include "compiler/frontend/translate/choices.hpp"

#include <algorithm>
#include <limits>

namespace lanewise::compiler::spirv {
namespace {

using Formula = Number (*)(Calculator, const Numbers&);

template <Op op>
Number same(Calculator b, const Numbers& x) {
    return b.compute(op, x);
}

template <Op op>
Number swapped(Calculator b, const Numbers& x) {
    return b(op, x[1], x[0]);
}

template <Formula formula>
Number negated(Calculator b, const Numbers& x) {
    return b(Op::bnot, formula(b, x));
}

// In comparing two structures, glslang 12 forgets that the booleans of one from a block are integers.
bool has_boolean(Calculator b, const Numbers& x) {
    return std::ranges::any_of(
        x, [&](Number each) { return b.build.shader().values.type(each.low) == ir::Type::boolean; });
}

Number unequal(Calculator b, const Numbers& x) {
    if (!has_boolean(b, x))
        return same<Op::ine>(b, x);
    const Number left = to_boolean(b.build, x[0].low);
    return b(Op::bxor, left, to_boolean(b.build, x[1].low));
}

Number equal(Calculator b, const Numbers& x) {
    return has_boolean(b, x) ? negated<unequal>(b, x) : same<Op::ieq>(b, x);
}

Number less_or_greater(Calculator b, const Numbers& x) {
    const Number less = b(Op::flt, x[0], x[1]);
    return b(Op::bor, less, b(Op::flt, x[1], x[0]));
}

Number is_nan(Calculator b, const Numbers& x) { return b(Op::fne, x[0], x[0]); }

Number is_infinite(Calculator b, const Numbers& x) {
    const Real size = abs(Real(b.build, x[0]));
    return b(Op::feq, size, size.constant(std::numeric_limits<float>::infinity()));
}

Number negate(Calculator b, const Numbers& x) { return b(Op::isub, b.word(0), x[0]); }

// The remainder with the divisor's sign, from the one with the dividend's.
Number signed_modulo(Calculator b, const Numbers& x) {
    const Number remainder = b(Op::irem, x[0], x[1]);
    const Number signs_differ = b(Op::ilt, b(Op::ixor, remainder, x[1]), b.word(0));
    const Number is_wrong = b(Op::band, signs_differ, b(Op::ine, remainder, b.word(0)));
    return b(Op::select, is_wrong, b(Op::iadd, remainder, x[1]), remainder);
}

Number divide(Calculator b, const Numbers& x) { return Real(b.build, x[0]) / Real(b.build, x[1]); }

// The quotient of a whole multiple may come out just short, which would make mod(41, 41) 41.
template <Real (*to_integer)(Real)>
Number float_remainder(Calculator b, const Numbers& operands) {
    const Real x(b.build, operands[0]);
    const Real y(b.build, operands[1]);
    const Real remainder = x - y * to_integer(x / y);
    const Real magnitude = abs(remainder);
    return select(equal(magnitude, abs(y)), x.constant(0), remainder);
}

Number quantise_to_half(Calculator b, const Numbers& operands) {
    const Real x(b.build, operands[0]);
    const Real rounded = x.apply(Op::f2half).apply(Op::half2f);
    const Value is_denormal = abs(rounded) < 0x1p-14F;
    return select(is_denormal, copy_sign(x.constant(0), x), rounded);
}

// The hardware takes a width modulo 32, so a field that is the whole word needs a case of its own.
Number unless_whole(Calculator b, Number width, Number whole, Number field) {
    return b(Op::select, b(Op::uge, width, b.word(32)), whole, field);
}

// The offset and the width may be integers of any size. A narrow base needs no case of its own, since the field lies
// within it.
template <Op op>
Number extract_field(Calculator b, const Numbers& x) {
    const auto [base, offset, width] = std::tuple(x[0], x[1].low, x[2].low);
    if (!base.is_wide())
        return unless_whole(b, width, base, b(op, base, offset, width));
    const Number bits_outside = b(Op::isub, b.word(64), width);
    const Number left_aligned = b(Op::shl, base, b(Op::isub, bits_outside, offset));
    const Number field = b(op == Op::iextract ? Op::ishr : Op::ushr, left_aligned, bits_outside);
    return b(Op::select, b(Op::ieq, width, b.word(0)), b.pair(0), field);
}

Number insert_field(Calculator b, const Numbers& x) {
    const auto [base, field, offset, width] = std::tuple(x[0], x[1], x[2].low, x[3].low);
    const Number one = base.is_wide() ? b.pair(1) : b.word(1);
    const Number mask = b(Op::shl, b(Op::isub, b(Op::shl, one, width), one), offset);
    const Number shifted = b(Op::shl, field, offset);
    if (!base.is_wide())
        return unless_whole(b, width, field, b(Op::bit_select, mask, shifted, base));
    const Value low = b.build(Op::bit_select, mask.low, shifted.low, base.low);
    const Number merged(low, b.build(Op::bit_select, mask.top(), shifted.top(), base.top()));
    return b(Op::select, b(Op::uge, width, b.word(64)), field, merged);
}

constexpr std::pair<spv::Op, Formula> formulas[] = {
    {spv::OpIAdd, same<Op::iadd>},
    {spv::OpISub, same<Op::isub>},
    {spv::OpIMul, same<Op::imul>},
    {spv::OpSNegate, negate},
    {spv::OpUDiv, same<Op::udiv>},
    {spv::OpSDiv, same<Op::idiv>},
    {spv::OpUMod, same<Op::urem>},
    {spv::OpSRem, same<Op::irem>},
    {spv::OpSMod, signed_modulo},

    {spv::OpFAdd, same<Op::fadd>},
    {spv::OpFSub, same<Op::fsub>},
    {spv::OpFMul, same<Op::fmul>},
    {spv::OpVectorTimesScalar, same<Op::fmul>},
    {spv::OpMatrixTimesScalar, same<Op::fmul>},
    {spv::OpFNegate, same<Op::fneg>},
    {spv::OpFDiv, divide},
    {spv::OpFMod, float_remainder<floor>},
    {spv::OpFRem, float_remainder<trunc>},

    {spv::OpBitwiseAnd, same<Op::iand>},
    {spv::OpBitwiseOr, same<Op::ior>},
    {spv::OpBitwiseXor, same<Op::ixor>},
    {spv::OpNot, same<Op::inot>},
    {spv::OpShiftLeftLogical, same<Op::shl>},
    {spv::OpShiftRightLogical, same<Op::ushr>},
    {spv::OpShiftRightArithmetic, same<Op::ishr>},
    {spv::OpBitCount, same<Op::bit_count>},
    {spv::OpBitFieldUExtract, extract_field<Op::uextract>},
    {spv::OpBitFieldSExtract, extract_field<Op::iextract>},
    {spv::OpBitFieldInsert, insert_field},

    {spv::OpQuantizeToF16, quantise_to_half},

    {spv::OpIEqual, equal},
    {spv::OpINotEqual, unequal},
    {spv::OpSLessThan, same<Op::ilt>},
    {spv::OpSGreaterThan, swapped<Op::ilt>},
    {spv::OpSLessThanEqual, swapped<Op::ige>},
    {spv::OpSGreaterThanEqual, same<Op::ige>},
    {spv::OpULessThan, same<Op::ult>},
    {spv::OpUGreaterThan, swapped<Op::ult>},
    {spv::OpULessThanEqual, swapped<Op::uge>},
    {spv::OpUGreaterThanEqual, same<Op::uge>},

    // An ordered comparison is false of a NaN. An unordered one is true, so it is the opposite ordered one, negated.
    {spv::OpFOrdEqual, same<Op::feq>},
    {spv::OpFOrdNotEqual, less_or_greater},
    {spv::OpFOrdLessThan, same<Op::flt>},
    {spv::OpFOrdGreaterThan, swapped<Op::flt>},
    {spv::OpFOrdLessThanEqual, swapped<Op::fge>},
    {spv::OpFOrdGreaterThanEqual, same<Op::fge>},
    {spv::OpFUnordEqual, negated<less_or_greater>},
    {spv::OpFUnordNotEqual, same<Op::fne>},
    {spv::OpFUnordLessThan, negated<same<Op::fge>>},
    {spv::OpFUnordGreaterThan, negated<swapped<Op::fge>>},
    {spv::OpFUnordLessThanEqual, negated<swapped<Op::flt>>},
    {spv::OpFUnordGreaterThanEqual, negated<same<Op::flt>>},
    {spv::OpIsNan, is_nan},
    {spv::OpIsInf, is_infinite},

    {spv::OpLogicalAnd, same<Op::band>},
    {spv::OpLogicalOr, same<Op::bor>},
    {spv::OpLogicalNot, same<Op::bnot>},
    {spv::OpLogicalEqual, equal},
    {spv::OpLogicalNotEqual, unequal},

};

// The low half of the result, and the carry, borrow or high half. The operands have `bits` bits, and are zero-extended.
std::pair<Number, Number> compute_extended(Calculator b, spv::Op op, uint32_t bits, Number x, Number y) {
    const auto is_less = [&](Number left, Number right) {
        return b(Op::select, b(Op::ult, left, right), b.word(1), b.word(0));
    };
    if (op == spv::OpISubBorrow)
        return {b(Op::isub, x, y), is_less(x, y)};
    if (bits < 32) {
        // Both halves fit in one word.
        for (Number* operand : {&x, &y})
            *operand = op == spv::OpSMulExtended ? b(Op::iextract, *operand, b.word(0), b.word(bits)) : *operand;
        const Number both_halves = b(op == spv::OpIAddCarry ? Op::iadd : Op::imul, x, y);
        return {both_halves, b(Op::ushr, both_halves, b.word(bits))};
    }
    if (op == spv::OpIAddCarry) {
        const Number sum = b(Op::iadd, x, y);
        return {sum, is_less(sum, x)};
    }
    return {b(Op::imul, x, y), b(op == spv::OpUMulExtended ? Op::umul_high : Op::imul_high, x, y)};
}

Number reverse_bits(Calculator b, uint32_t bits, Number x) {
    const Number reversed = b(Op::bit_reverse, x);
    return bits < 32 ? b(Op::ushr, reversed, b.word(32 - bits)) : reversed;
}

Number reduce(Calculator b, Op op, const Scalars& scalars) {
    Number result = scalars.at(0);
    for (const Value next : std::span(scalars).subspan(1))
        result = b(op, result, next);
    return result;
}

std::optional<Numbers> compute(Translation& t, const Instruction& in) {
    const Calculator b = t.build;
    const auto get_operand_bits = [&] { return 8 * bytes_in(t.type_of(in[0]).leaf().scalar); };
    switch (in.op) {
    case spv::OpAny: return Numbers{reduce(b, Op::bor, t.value(in[0]))};
    case spv::OpAll: return Numbers{reduce(b, Op::band, t.value(in[0]))};
    case spv::OpIAddCarry:
    case spv::OpISubBorrow:
    case spv::OpUMulExtended:
    case spv::OpSMulExtended:
        return componentwise_pairs(t, in.operands, [&](const Numbers& x) {
            return compute_extended(b, in.op, get_operand_bits(), x[0], x[1]);
        });
    case spv::OpBitReverse:
        return componentwise(t, in.operands, Reading::unsigned_integers,
                             [&](const Numbers& x) { return reverse_bits(b, get_operand_bits(), x[0]); });
    default: break;
    }
    const auto* row = std::ranges::find(formulas, in.op, &std::pair<spv::Op, Formula>::first);
    if (row == std::end(formulas))
        return std::nullopt;
    return componentwise(t, in.operands, reading_of(in.op), [&](const Numbers& x) { return row->second(b, x); });
}

}

bool translate_arithmetic(Translation& t, const Instruction& in) {
    const std::optional<Numbers> result = compute(t, in);
    if (result)
        define_numbers(t, in, *result);
    return result.has_value();
}

}
