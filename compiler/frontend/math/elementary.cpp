#include "compiler/frontend/math/elementary.hpp"

#include <numbers>

namespace lanewise::compiler::spirv {
namespace {

using ir::Op;
using ir::Value;

constexpr float pi = std::numbers::pi_v<float>;
constexpr uint32_t fraction_bits = 23;
constexpr uint32_t exponent_bias = 127;

// The hardware's sine and cosine take whole turns, near zero.
Real to_turns(Real radians) {
    const Real turns = radians * static_cast<float>(0.5 * std::numbers::inv_pi);
    return turns - round_even(turns);
}

// For x from 0 to 1, within 2e-8: formula 4.4.49 of Abramowitz and Stegun's Handbook of Mathematical Functions.
Real atan_of_fraction(Real x) {
    const Real square = x * x;
    Real sum = x.constant(0.0028662257F);
    for (const float coefficient : {-0.0161657367F, 0.0429096138F, -0.0752896400F, 0.1065626393F, -0.1420889944F,
                                    0.1999355085F, -0.3333314528F, 1.0F})
        sum = sum * square + coefficient;
    return sum * x;
}

// The angle from 0 to pi/2 whose tangent is rise / run. Neither is negative.
Real acute_angle(Real rise, Real run) {
    const Real low = min(rise, run);
    const Real high = max(rise, run);
    // This ratio is also what 0 / 0 and infinity / infinity should be.
    const Real ratio_if_equal = min(high * 0x1p127F, high.constant(1));
    const Real quotient = low / high;
    const Real angle = atan_of_fraction(select(equal(low, high), ratio_if_equal, quotient));
    const Real complement = pi / 2 - angle;
    return select(run < rise, complement, angle);
}

// The square root of 1 - x * x, in the form that loses no digits near 1.
Real other_leg(Real x) {
    const Real below = 1 - x;
    return sqrt(below * (x + 1));
}

Real power_of_two(ir::Builder& b, Value exponent) {
    return {b, b(Op::shl, b(Op::iadd, exponent, b.word(exponent_bias)), b.word(fraction_bits))};
}

}

Real exp(Real x) { return exp2(x * std::numbers::log2e_v<float>); }
Real log(Real x) { return log2(x) * std::numbers::ln2_v<float>; }
Real pow(Real x, Real y) { return exp2(log2(x) * y); }

Real sin(Real x) { return to_turns(x).apply(Op::fsin); }
Real cos(Real x) { return to_turns(x).apply(Op::fcos); }

Real tan(Real x) {
    const Real turns = to_turns(x);
    const Real sine = turns.apply(Op::fsin);
    return sine / turns.apply(Op::fcos);
}

Real atan(Real x) {
    const Real size = abs(x);
    const Real angle = atan_of_fraction(min(size, size.apply(Op::frcp)));
    const Real complement = pi / 2 - angle;
    return copy_sign(select(1 < size, complement, angle), x);
}

Real atan2(Real y, Real x) {
    const Real rise = abs(y);
    const Real angle = acute_angle(rise, abs(x));
    const Real supplement = pi - angle;
    return copy_sign(select(x < 0, supplement, angle), y);
}

Real asin(Real x) {
    const Real run = other_leg(x);
    return copy_sign(acute_angle(abs(x), run), x);
}

Real acos(Real x) { return atan2(other_leg(x), x); }

// Halving in the exponent keeps these two finite for as long as their results are.
Real sinh(Real x) {
    const Real power = x * std::numbers::log2e_v<float>;
    const Real rising = exp2(power - 1);
    return rising - exp2(-1 - power);
}

Real cosh(Real x) {
    const Real power = x * std::numbers::log2e_v<float>;
    const Real rising = exp2(power - 1);
    return rising + exp2(-1 - power);
}

// Past 10 the result rounds to 1, and further on the exponential would overflow.
Real tanh(Real x) {
    const Real growth = exp(min(abs(x), x.constant(10)) * 2);
    return copy_sign(1 - x.constant(2) / (growth + 1), x);
}

Real asinh(Real x) {
    const Real root = sqrt(x * x + 1);
    return copy_sign(log(abs(x) + root), x);
}

Real acosh(Real x) { return log(x + sqrt(x * x - 1)); }

Real atanh(Real x) {
    const Real above = x + 1;
    return log(above / (1 - x)) * 0.5F;
}

// One factor could not span the exponents that lead from the smallest float to the largest, so there are two.
// At the lower bound the first is zero, as the result has to be for any exponent beyond it.
Real ldexp(Real x, Value exponent) {
    ir::Builder b = x.builder();
    if (x.is_wide())
        return {x.builder(), Calculator(b).emit_number(Op::dldexp, {x, exponent})};
    b.precise = true;
    const Value bounded = b(Op::imin, b(Op::imax, exponent, b.word(-253U)), b.word(254));
    const Value half = b(Op::ishr, bounded, b.word(1));
    const Real partly = Real(b, x) * power_of_two(b, half);
    return {x.builder(), partly * power_of_two(b, b(Op::isub, bounded, half))};
}

// A float's denormals count as zero, as they do in all arithmetic.
std::pair<Number, Number> frexp(Real x) {
    ir::Builder& b = x.builder();
    if (x.is_wide()) {
        const ir::Values words = Calculator(b).emit(Op::dfrexp, {x});
        return {{words[0], words[1]}, words[2]};
    }
    const Value field = b(Op::uextract, Value(x), b.word(fraction_bits), b.word(8));
    const Value is_zero = b(Op::ieq, field, b.word(0));
    const Value kept_bits = b(Op::select, is_zero, b.word(0x8000'0000), b.word(0x807f'ffff));
    const Value significand = b(Op::bit_select, kept_bits, Value(x), b(Op::select, is_zero, b.word(0), b.real(0.5F)));
    return {significand, b(Op::select, is_zero, b.word(0), b(Op::isub, field, b.word(exponent_bias - 1)))};
}

}
