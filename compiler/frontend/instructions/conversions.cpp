// Conversions between numbers, by value and by their bits. Those of 8 and 16 bits are widened as they are read and
// narrowed as they are written, so the first kind has only words and pairs to deal with.
#include "compiler/frontend/instructions/componentwise.hpp"
#include "compiler/frontend/math/real.hpp"

namespace lanewise::compiler::spirv {
namespace {

// The top 32 bits, with a last one that says whether any were dropped, round just as all 64 would.
Number wide_integer_to_float(Calculator b, Number x) {
    const Number zeros = b(Op::umin, b(Op::leading_zeros, x.top()), b.word(32));
    const Number top = b(Op::shl, x, zeros);
    const Number rounded = b(Op::u2f, b(Op::ior, top.top(), b(Op::umin, top.low, b.word(1))));
    return b(Op::fmul, rounded, b(Op::shl, b(Op::isub, b.word(127 + 32), zeros), b.word(23)));
}

Number integer_to_real(Calculator b, Number x, bool is_signed, bool to_double) {
    if (to_double) {
        const Number top = b.emit_number(is_signed ? Op::i2d : Op::u2d, {x.top()});
        return x.is_wide() ? b(Op::ffma, top, b.real(0x1p32), b.emit_number(Op::u2d, {x.low})) : top;
    }
    if (!x.is_wide())
        return b(is_signed ? Op::i2f : Op::u2f, x);
    if (!is_signed)
        return wide_integer_to_float(b, x);
    const Number size = wide_integer_to_float(b, b(Op::imax, x, b(Op::isub, b.word(0), x)));
    return copy_sign({b.build, size}, {b.build, x.top()});
}

Value real_to_word(Calculator b, Number x, bool is_signed) {
    return x.is_wide() ? b.emit(is_signed ? Op::d2i : Op::d2u, {x})[0] : b(is_signed ? Op::f2i : Op::f2u, x).low;
}

// Each word is converted by itself. What the high one leaves over is exact.
Number real_to_wide_integer(Calculator b, Real x, bool is_signed) {
    const Real size = is_signed ? abs(x) : x;
    const Value high = real_to_word(b, size * 0x1p-32F, false);
    const Real taken(b.build, integer_to_real(b, high, false, x.is_wide()));
    const Number whole(real_to_word(b, size - taken * 0x1p32F, false), high);
    return is_signed ? b(Op::select, x < 0, b(Op::isub, b.word(0), whole), whole) : whole;
}

// Compares the magnitude of a rounded float with that of the float or double that it was rounded from.
struct RoundingDirection {
    Value is_away_from_zero;
    Value is_toward_zero; // both are false if the result is exact or NaN
};

RoundingDirection get_rounding_direction(Calculator b, Number exact, Value rounded) {
    const Real exact_magnitude = abs(Real(b.build, exact));
    const Real magnitude = abs(Real(b.build, exact.is_wide() ? b.emit_number(Op::f2d, {rounded}) : rounded));
    return {exact_magnitude < magnitude, magnitude < exact_magnitude};
}

Value to_bit(Calculator b, Value condition) { return b.build(Op::select, condition, b.word(1), b.word(0)); }

// Truncates a double to a float, and sets the last bit if that was inexact. Rounding the result to a half then gives
// what rounding the double would (Boldo and Melquiond, "When double rounding is odd", 2005).
Value round_to_odd_float(Calculator b, Number x) {
    const Value nearest = b.emit_number(Op::d2f, {x}).low;
    const auto [is_away, is_toward] = get_rounding_direction(b, x, nearest);
    const Value truncated = b.build(Op::isub, nearest, to_bit(b, is_away));
    return b.build(Op::ior, truncated, to_bit(b, b.build(Op::bor, is_away, is_toward)));
}

// Gives a float that narrows to the rounded half. The hardware rounds to nearest, so a directed mode corrects that by
// one ULP where it went the wrong way.
Number round_to_half(Calculator b, Number x, spv::FPRoundingMode mode) {
    const Value single = x.is_wide() ? round_to_odd_float(b, x) : x.low;
    if (mode == spv::FPRoundingModeRTE)
        return single;
    const Value nearest = b.build(Op::f2half, single);
    const auto [is_away, is_toward] = get_rounding_direction(b, x, b.build(Op::half2f, nearest));
    Value bits = b.build(Op::isub, nearest, to_bit(b, is_away));
    if (mode != spv::FPRoundingModeRTZ) {
        const Value must_round_away = b.build(mode == spv::FPRoundingModeRTN ? Op::ilt : Op::ige, single, b.word(0));
        bits = b.build(Op::select, must_round_away, b.build(Op::iadd, nearest, to_bit(b, is_toward)), bits);
    }
    return b.build(Op::half2f, bits);
}

Number convert(Calculator b, spv::Op op, Number x, bool to_wide) {
    switch (op) {
    case spv::OpConvertSToF:
    case spv::OpConvertUToF: return integer_to_real(b, x, op == spv::OpConvertSToF, to_wide);
    case spv::OpConvertFToS:
    case spv::OpConvertFToU:
        return to_wide ? real_to_wide_integer(b, {b.build, x}, op == spv::OpConvertFToS)
                       : real_to_word(b, x, op == spv::OpConvertFToS);
    case spv::OpFConvert: return x.is_wide() == to_wide ? x : b.emit_number(to_wide ? Op::f2d : Op::d2f, {x});
    case spv::OpUConvert: return x.is_wide() || !to_wide ? x : Number(x.low, b.word(0));
    default: return x;
    }
}

uint32_t bits_in_each_word(const Type& type) { return std::min(8 * bytes_in(type.leaf().scalar), 32U); }

// The first component has the lowest bits.
Scalars regroup(ir::Builder& b, const Scalars& given, uint32_t from, uint32_t to) {
    Scalars words;
    for (uint32_t bit = 0; bit < given.size() * from; bit += std::min(from, to)) {
        const Value word = given[bit / from];
        if (from > to)
            words.push_back(b(Op::uextract, word, b.word(bit % from), b.word(to)));
        else if (bit % to == 0)
            words.push_back(word);
        else
            words.back() = b(Op::ior, words.back(), b(Op::shl, word, b.word(bit % to)));
    }
    return words;
}

}

bool translate_conversion(Translation& t, const Instruction& in) {
    if (in.op == spv::OpBitcast) {
        t.define(in, regroup(t.build, t.value(in[0]), bits_in_each_word(t.type_of(in[0])),
                             bits_in_each_word(t.type(in.type))));
    } else if (in.op >= spv::OpConvertFToU && in.op <= spv::OpFConvert) {
        const Type& result_type = t.type(in.type).leaf();
        const bool is_to_half = in.op == spv::OpFConvert && result_type.scalar == ScalarType::f16;
        const auto mode = static_cast<spv::FPRoundingMode>(
            t.module.decoration(in.result, spv::DecorationFPRoundingMode).value_or(spv::FPRoundingModeRTE));
        if (mode != spv::FPRoundingModeRTE && !is_to_half)
            t.refuse("the decoration FPRoundingMode is supported only on an OpFConvert to 16 bits");
        define_numbers(t, in, componentwise(t, in.operands, reading_of(in.op), [&](const Numbers& x) {
                           return is_to_half ? round_to_half(t.build, x[0], mode)
                                             : convert(t.build, in.op, x[0], result_type.is_wide());
                       }));
    } else {
        return false;
    }
    return true;
}

}
