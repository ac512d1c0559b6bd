// Neither machine has an integer divider, so a division becomes a multiplication by a reciprocal.
// Dividing by zero gives some value and does not trap, as GLSL allows.
#include "compiler/analysis/ranges.hpp"
#include "compiler/ir/editing.hpp"
#include "compiler/passes/passes.hpp"

namespace lanewise::ir {
namespace {

using enum Op;

// Granlund and Montgomery, "Division by Invariant Integers using Multiplication": multiply by 2^(32+s) / divisor,
// rounded up, with a shift s for which the rounding cannot reach the quotient.
Value divide_by_constant(Builder& b, Value dividend, uint32_t divisor) {
    const unsigned shift = std::bit_width(divisor) - 1;
    if (std::has_single_bit(divisor))
        return b(ushr, dividend, b.word(shift));
    const uint64_t power = uint64_t{1} << (32 + shift);
    if (divisor - power % divisor <= 1U << shift)
        return b(ushr, b(umul_high, dividend, b.word(uint32_t(power / divisor + 1))), b.word(shift));

    // The multiplier needs 33 bits. Its top bit adds the dividend once more, halved first so as not to overflow.
    const uint64_t multiplier = power / divisor * 2 + power % divisor * 2 / divisor + 1;
    const Value high = b(umul_high, dividend, b.word(uint32_t(multiplier)));
    return b(ushr, b(iadd, b(ushr, b(isub, dividend, high), b.word(1)), high), b.word(shift));
}

struct Division {
    Value dividend, divisor;
    bool want_remainder;
};

// Of 2^32 / divisor, from below.
Value estimate_reciprocal(Builder& b, Value divisor, bool has_urcp) {
    constexpr float just_under_2_32 = 4294966784.0F;
    b.precise = true;
    return has_urcp ? b(urcp, divisor) : b(f2u, b(fmul, b(frcp, b(u2f, divisor)), b.real(just_under_2_32)));
}

// One Newton step in integers sharpens the estimate until the quotient is at most two too small.
Value divide_by_variable(Builder& b, Division division, bool has_urcp) {
    const auto [dividend, divisor, want_remainder] = division;
    const Value estimate = estimate_reciprocal(b, divisor, has_urcp);
    const Value error = b(imul, b(isub, b.word(0), divisor), estimate);
    Value quotient = b(umul_high, dividend, b(iadd, estimate, b(umul_high, estimate, error)));
    Value remainder = b(isub, dividend, b(imul, quotient, divisor));
    for (int correction = 0; correction < 2; ++correction) {
        const Value too_small = b(uge, remainder, divisor);
        quotient = b(select, too_small, b(iadd, quotient, b.word(1)), quotient);
        // If the remainder is small enough already, the difference wraps round to more than it.
        remainder = b(umin, remainder, b(isub, remainder, divisor));
    }
    return want_remainder ? remainder : quotient;
}

// For a small dividend the whole product fits a word, and the quick 24-bit multiplier does.
std::optional<Value> divide_small(Builder& b, Value dividend, Range range, uint32_t divisor) {
    for (unsigned shift = 1; shift < 32 && range.fits(24) && !std::has_single_bit(divisor); ++shift) {
        const int64_t power = int64_t{1} << shift, multiplier = power / divisor + 1;
        if (multiplier * range.most <= UINT32_MAX && (multiplier * divisor - power) * range.most < power)
            return b(ushr, b(imul, dividend, b.word(uint32_t(multiplier))), b.word(shift));
    }
    return std::nullopt;
}

Value divide_unsigned(Builder& b, Division division, Range range, bool has_urcp) {
    const auto [dividend, divisor, want_remainder] = division;
    const uint32_t constant = b.shader().values.constant_bits(divisor).value_or(0);
    if (constant == 0)
        return divide_by_variable(b, division, has_urcp);
    if (want_remainder && std::has_single_bit(constant))
        return b(iand, dividend, b.word(constant - 1));
    const std::optional<Value> small = divide_small(b, dividend, range, constant);
    const Value quotient = small ? *small : divide_by_constant(b, dividend, constant);
    return want_remainder ? b(isub, dividend, b(imul, quotient, divisor)) : quotient;
}

// Both ways round down, so a negative dividend needs putting right: before the shift, or after it.
Value divide_signed_by_constant(Builder& b, Value dividend, int32_t divisor) {
    const auto size = uint32_t(std::abs(int64_t{divisor}));
    const unsigned shift = std::bit_width(size - 1);
    const Value sign = b(ishr, dividend, b.word(31));
    Value quotient{};
    if (std::has_single_bit(size)) {
        quotient = b(ishr, b(iadd, dividend, b(iand, sign, b.word(size - 1))), b.word(shift));
    } else {
        const Value high = b(imul_high, dividend, b.word(uint32_t((uint64_t{1} << (31 + shift)) / size + 1)));
        quotient = b(isub, b(ishr, b(iadd, high, dividend), b.word(shift - 1)), sign);
    }
    return divisor < 0 ? b(isub, b.word(0), quotient) : quotient;
}

Value magnitude(Builder& b, Value value) { return b(imax, value, b(isub, b.word(0), value)); }

Value divide_signed(Builder& b, Division division, bool has_urcp) {
    const auto [dividend, divisor, want_remainder] = division;
    if (const uint32_t constant = b.shader().values.constant_bits(divisor).value_or(0)) {
        const Value quotient = divide_signed_by_constant(b, dividend, int32_t(constant));
        return want_remainder ? b(isub, dividend, b(imul, quotient, divisor)) : quotient;
    }
    const Value size = divide_by_variable(b, {magnitude(b, dividend), magnitude(b, divisor), want_remainder}, has_urcp);
    const Value dividend_sign = b(ishr, dividend, b.word(31));
    const Value sign = want_remainder ? dividend_sign : b(ixor, dividend_sign, b(ishr, divisor, b.word(31)));
    return b(isub, b(ixor, size, sign), sign);
}

}

bool lower_division(Shader& shader, bool has_urcp) {
    std::optional<Ranges> ranges; // most shaders do not divide
    return replace_instructions(shader, [&](Builder& b, const Instruction& each) -> std::optional<Value> {
        if (each.op == udiv || each.op == urem) {
            const Range range = (ranges ? *ranges : ranges.emplace(shader))[each.operands[0]];
            return divide_unsigned(b, {each.operands[0], each.operands[1], each.op == urem}, range, has_urcp);
        }
        if (each.op == idiv || each.op == irem)
            return divide_signed(b, {each.operands[0], each.operands[1], each.op == irem}, has_urcp);
        return std::nullopt;
    });
}

}
