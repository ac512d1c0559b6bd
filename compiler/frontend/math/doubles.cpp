// Doubles. Both machines add, multiply and compare them, but can only estimate a reciprocal or a root, and cannot round
// one to a whole number. An estimate has 20 bits, and each of Newton's steps doubles that.
#include "compiler/frontend/math/number.hpp"

#include <limits>

namespace lanewise::compiler::spirv {
namespace {

using ir::Op;
using ir::Value;

// Each rounding in these sequences is meant.
class Precisely {
public:
    explicit Precisely(Calculator b) : build_(b.build), was_precise_(std::exchange(b.build.precise, true)) {}
    Precisely(const Precisely&) = delete;
    Precisely& operator=(const Precisely&) = delete;
    ~Precisely() { build_.precise = was_precise_; }

private:
    ir::Builder& build_;
    bool was_precise_;
};

Number with_sign_of(Calculator b, Number magnitude, Number sign) {
    return {magnitude.low, b.build(Op::bit_select, b.word(0x7fff'ffff), magnitude.top(), sign.top())};
}

Number estimate(Calculator b, Op op, Number x) { return {b.word(0), b.emit(op, {x})[0]}; }

// The steps make a NaN of a zero or an infinity, for which the estimate was already right.
Number unless_nan(Calculator b, Number refined, Number rough) {
    return b(Op::select, b(Op::fne, refined, refined), rough, refined);
}

// From 2^52 on, all doubles are whole. So adding that rounds.
Number round_even(Calculator b, Number x) {
    const Precisely scope(b);
    const Number size = b(Op::fabs, x), first_whole = b.real(0x1p52);
    const Number rounded = with_sign_of(b, b(Op::fsub, b(Op::fadd, size, first_whole), first_whole), x);
    return b(Op::select, b(Op::flt, size, first_whole), rounded, x);
}

// Adding -0 changes nothing, not even -0.
Number floor(Calculator b, Number x) {
    const Number nearest = round_even(b, x);
    return b(Op::fadd, nearest, b(Op::select, b(Op::flt, x, nearest), b.real(-1), b.real(-0.0)));
}

// Goldschmidt's iteration, then two corrections by the exact remainder, which is scaled so as not to underflow.
Number square_root(Calculator b, Number given) {
    const Precisely scope(b);
    const Number is_tiny = b(Op::flt, given, b.real(0x1p-767));
    const Number x = b.emit_number(Op::dldexp, {given, b(Op::select, is_tiny, b.word(256), b.word(0))});
    const Number inverse = estimate(b, Op::drsq, x);
    Number root = b(Op::fmul, x, inverse);
    Number half_inverse = b(Op::fmul, inverse, b.real(0.5));
    const Number error = b(Op::ffma, b(Op::fneg, half_inverse), root, b.real(0.5));
    root = b(Op::ffma, root, error, root);
    half_inverse = b(Op::ffma, half_inverse, error, half_inverse);
    for (int correction = 0; correction < 2; ++correction)
        root = b(Op::ffma, b(Op::ffma, b(Op::fneg, root), root, x), half_inverse, root);
    root = b.emit_number(Op::dldexp, {root, b(Op::select, is_tiny, b.word(-128U), b.word(0))});
    const Number is_zero = b(Op::feq, x, b.real(0));
    const Number is_own_root = b(Op::bor, is_zero, b(Op::feq, x, b.real(std::numeric_limits<double>::infinity())));
    return b(Op::select, is_own_root, x, root);
}

// With e = 1 - x y y, the root is y (1 + e/2 + 3 e e/8 + ...), which triples the digits.
Number inverse_square_root(Calculator b, Number x) {
    const Precisely scope(b);
    const Number y = estimate(b, Op::drsq, x);
    const Number error = b(Op::ffma, b(Op::fneg, b(Op::fmul, x, y)), y, b.real(1));
    const Number series = b(Op::ffma, error, b.real(0.375), b.real(0.5));
    return unless_nan(b, b(Op::ffma, b(Op::fmul, y, error), series, y), y);
}

}

// Dividing the significands keeps every step in range. The last takes in the exact remainder, and so rounds correctly.
Number divide_doubles(Calculator b, Number dividend, Number divisor) {
    const Precisely scope(b);
    const ir::Values above = b.emit(Op::dfrexp, {dividend}), below = b.emit(Op::dfrexp, {divisor});
    const Number x(above[0], above[1]), y(below[0], below[1]), minus_y = b(Op::fneg, y);
    Number inverse = estimate(b, Op::drcp, y);
    for (int step = 0; step < 2; ++step)
        inverse = b(Op::ffma, inverse, b(Op::ffma, minus_y, inverse, b.real(1)), inverse);
    // The steps come from below, and round to exactly 1 for the divisor that is just short of 1.
    inverse.low = b(Op::select, b(Op::ieq, y.low, b.word(~0U)), b(Op::umax, inverse.low, b.word(1)), inverse.low).low;
    const Number first = b(Op::fmul, x, inverse);
    const Number quotient = b(Op::ffma, b(Op::ffma, minus_y, first, x), inverse, first);
    const Number scaled = b.emit_number(Op::dldexp, {quotient, b(Op::isub, above[2], below[2])});
    return b.emit_number(Op::dfixup, {scaled, divisor, dividend});
}

Number compute_doubles(Calculator b, Op op, std::span<const Number> x) {
    const auto binary = [&](Op wide) { return b.emit_number(wide, {x[0], x[1]}); };
    switch (op) {
    case Op::fadd: return binary(Op::dadd);
    case Op::fsub: return b(Op::fadd, x[0], b(Op::fneg, x[1]));
    case Op::fmul: return binary(Op::dmul);
    case Op::ffma: return b.emit_number(Op::dfma, {x[0], x[1], x[2]});
    case Op::fmin: return binary(Op::dmin);
    case Op::fmax: return binary(Op::dmax);
    case Op::feq: return binary(Op::deq);
    case Op::fne: return binary(Op::dne);
    case Op::flt: return binary(Op::dlt);
    case Op::fge: return binary(Op::dge);
    case Op::fneg:
    case Op::fabs: return {x[0].low, b.build(op, x[0].top())};
    case Op::fround_even: return round_even(b, x[0]);
    case Op::ffloor: return floor(b, x[0]);
    case Op::fceil: return with_sign_of(b, floor(b, b(Op::fneg, x[0])), x[0]);
    case Op::ftrunc: return with_sign_of(b, floor(b, b(Op::fabs, x[0])), x[0]);
    case Op::frcp: return divide_doubles(b, b.real(1), x[0]);
    case Op::fsqrt: return square_root(b, x[0]);
    case Op::frsq: return inverse_square_root(b, x[0]);
    default: throw NoWideForm();
    }
}

}
