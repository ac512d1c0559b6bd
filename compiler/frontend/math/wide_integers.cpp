// 64-bit integers, from operations on their words. Later passes simplify those as they do any others, which is how a
// shift or a division by a constant becomes short.
#include "compiler/frontend/math/number.hpp"

namespace lanewise::compiler::spirv {
namespace {

using ir::Builder;
using ir::Op;
using ir::Value;

Number wordwise(Builder& b, Op op, Number x, Number y) {
    const Value low = b(op, x.low, y.low);
    return {low, b(op, x.top(), y.top())};
}

Number full_product(Builder& b, Value x, Value y) {
    const Value low = b(Op::imul, x, y);
    return {low, b(Op::umul_high, x, y)};
}

Number multiply(Builder& b, Number x, Number y) {
    const Number lows = full_product(b, x.low, y.low);
    const Value partial = b(Op::iadd, lows.top(), b(Op::imul, x.low, y.top()));
    return {lows.low, b(Op::iadd, partial, b(Op::imul, x.top(), y.low))};
}

// The upper 64 bits of an unsigned product. A product of two words plus two more words never overflows.
Number multiply_high(Calculator b, Number x, Number y) {
    const auto plus = [&](Number sum, Value word) { return b(Op::iadd, sum, Number(word, b.word(0))); };
    const Value carried = b.build(Op::umul_high, x.low, y.low);
    const Number first = plus(full_product(b.build, x.top(), y.low), carried);
    const Number second = plus(full_product(b.build, x.low, y.top()), first.low);
    return plus(plus(full_product(b.build, x.top(), y.top()), first.top()), second.top());
}

// Read as unsigned, a negative factor is 2^64 too large, which adds the other factor to the upper half.
Number multiply_high_signed(Calculator b, Number x, Number y) {
    const auto get_excess = [&](Number factor, Number other) {
        return b(Op::iand, other, b(Op::ishr, factor.top(), b.word(31)));
    };
    const Number unsigned_high = multiply_high(b, x, y);
    const Number partial = b(Op::isub, unsigned_high, get_excess(x, y));
    return b(Op::isub, partial, get_excess(y, x));
}

// As for words, floats estimate 2^64 / divisor from below. After two Newton steps in integers, the quotient is at most
// two too small.
Number divide_unsigned(Calculator b, Number dividend, Number divisor, bool want_remainder) {
    Builder f = b.build;
    f.precise = true;
    const Value upper = f(Op::fmul, f(Op::u2f, divisor.top()), f.real(0x1p32F));
    const Value scaled = f(Op::fmul, f(Op::frcp, f(Op::fadd, upper, f(Op::u2f, divisor.low))), f.real(0x1.fffff8p63F));
    const Value high = f(Op::ftrunc, f(Op::fmul, scaled, f.real(0x1p-32F)));
    const Value low = f(Op::f2u, f(Op::fsub, scaled, f(Op::fmul, high, f.real(0x1p32F))));
    Number inverse(low, f(Op::f2u, high));
    const Number negated = b(Op::isub, b.pair(0), divisor);
    for (int step = 0; step < 2; ++step)
        inverse = b(Op::iadd, inverse, multiply_high(b, inverse, b(Op::imul, negated, inverse)));

    Number quotient = multiply_high(b, dividend, inverse);
    Number remainder = b(Op::isub, dividend, b(Op::imul, quotient, divisor));
    for (int correction = 0; correction < 2; ++correction) {
        const Number is_right = b(Op::ult, remainder, divisor);
        quotient = b(Op::select, is_right, quotient, b(Op::iadd, quotient, b.pair(1)));
        remainder = b(Op::select, is_right, remainder, b(Op::isub, remainder, divisor));
    }
    return want_remainder ? remainder : quotient;
}

Number divide_signed(Calculator b, Number dividend, Number divisor, bool want_remainder) {
    const auto negate_if = [&](Number x, Value sign) {
        return b(Op::isub, b(Op::ixor, x, Number(sign, sign)), Number(sign, sign));
    };
    const Value above = b.build(Op::ishr, dividend.top(), b.word(31));
    const Value below = b.build(Op::ishr, divisor.top(), b.word(31));
    const Number dividend_size = negate_if(dividend, above);
    const Number size = divide_unsigned(b, dividend_size, negate_if(divisor, below), want_remainder);
    return negate_if(size, want_remainder ? above : b.build(Op::ixor, above, below));
}

// Bits go from one word into the other. The count is taken modulo 64.
Number shift(Builder& b, Op op, Number x, Value count) {
    const bool goes_up = op == Op::shl;
    const Value from = goes_up ? x.low : x.top(), to = goes_up ? x.top() : x.low;
    const Op forwards = goes_up ? Op::shl : Op::ushr, backwards = goes_up ? Op::ushr : Op::shl;
    const Value within = b(Op::iand, count, b.word(31)), moved = b(op, from, within);
    const Value halfway = b(backwards, from, b.word(1)); // in two steps, since no shift moves a word by 32
    const Value crossed = b(backwards, halfway, b(Op::ixor, within, b.word(31)));
    const Value joined = b(Op::ior, b(forwards, to, within), crossed);
    const Value is_short = b(Op::ieq, b(Op::iand, count, b.word(32)), b.word(0));
    const Value emptied = b(Op::select, is_short, moved, op == Op::ishr ? b(op, from, b.word(31)) : b.word(0));
    const Value filled = b(Op::select, is_short, joined, moved);
    return goes_up ? Number(emptied, filled) : Number(filled, emptied);
}

Value is_less(Builder& b, Op op, Number x, Number y) {
    const Value by_low = b(Op::ult, x.low, y.low), by_high = b(op, x.top(), y.top());
    return b(Op::bor, by_high, b(Op::band, b(Op::ieq, x.top(), y.top()), by_low));
}

// Counting gives all ones for a word with no bit set, which is greater than any count.
Value count_zeros(Builder& b, Op op, Value first, Value second) {
    const Value in_first = b(op, first);
    return b(Op::umin, in_first, b(Op::ior, b(op, second), b.word(32)));
}

Number compute_unary(Builder& b, Op op, Number x) {
    if (op == Op::trailing_zeros || op == Op::leading_zeros)
        return op == Op::trailing_zeros ? count_zeros(b, op, x.low, x.top()) : count_zeros(b, op, x.top(), x.low);
    if (op != Op::inot && op != Op::whole_wave && op != Op::bit_reverse && op != Op::bit_count)
        throw NoWideForm();
    const Value low = b(op, x.low), high = b(op, x.top());
    return op == Op::bit_count ? b(Op::iadd, low, high) : op == Op::bit_reverse ? Number(high, low) : Number(low, high);
}

Number compute_binary(Calculator b, Op op, Number x, Number y) {
    switch (op) {
    case Op::iadd: return b.emit_number(Op::iadd64, {x, y});
    case Op::isub: return b.emit_number(Op::isub64, {x, y});
    case Op::imul: return multiply(b.build, x, y);
    case Op::umul_high: return multiply_high(b, x, y);
    case Op::imul_high: return multiply_high_signed(b, x, y);
    case Op::udiv:
    case Op::urem: return divide_unsigned(b, x, y, op == Op::urem);
    case Op::idiv:
    case Op::irem: return divide_signed(b, x, y, op == Op::irem);
    case Op::imin:
    case Op::umin: return b(Op::select, b(op == Op::imin ? Op::ilt : Op::ult, x, y), x, y);
    case Op::imax:
    case Op::umax: return b(Op::select, b(op == Op::imax ? Op::ilt : Op::ult, x, y), y, x);
    case Op::iand:
    case Op::ior:
    case Op::ixor:
    case Op::set_inactive: return wordwise(b.build, op, x, y);
    case Op::ieq:
    case Op::ine: {
        const Number each = wordwise(b.build, op, x, y);
        return b(op == Op::ieq ? Op::band : Op::bor, each.low, each.top());
    }
    case Op::ilt:
    case Op::ult: return is_less(b.build, op, x, y);
    case Op::ige:
    case Op::uge: return b(Op::bnot, is_less(b.build, op == Op::ige ? Op::ilt : Op::ult, x, y));
    default: throw NoWideForm();
    }
}

}

Number compute_wide_integers(Calculator b, Op op, std::span<const Number> x) {
    if (x.size() == 1)
        return compute_unary(b.build, op, x[0]);
    if (op == Op::shl || op == Op::ushr || op == Op::ishr)
        return x[0].is_wide() ? shift(b.build, op, x[0], x[1].low) : b(op, x[0], x[1].low);
    if (op == Op::read_lane)
        return wordwise(b.build, op, x[0], x[1].low);
    const Number left = b.sign_extended(x[x.size() - 2]), right = b.sign_extended(x.back());
    if (op != Op::select)
        return compute_binary(b, op, left, right);
    const Value low = b.build(op, x[0].low, left.low, right.low);
    return {low, b.build(op, x[0].low, left.top(), right.top())};
}

}
