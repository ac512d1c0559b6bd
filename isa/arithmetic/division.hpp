#pragma once

#include "isa/arithmetic/float.hpp"

// SI has no division. Compilers refine a reciprocal with fused multiply-adds, between these three steps, and get a
// correctly rounded quotient. They follow the pseudocode of AMD's later manuals, which is fuller than gfx6's.
namespace lanewise::arith {

template <std::floating_point T>
inline constexpr T division_up = power_of_two<T>(sizeof(T) == 8 ? 128 : 64);
template <std::floating_point T>
inline constexpr T division_down = 1 / division_up<T>;

// `x` is one of the other two. Both or just one are scaled, so that no step meets a denormal or overflows. The flag
// says that it was just one, and so the quotient has to be scaled back. A zero operand gives NaN and sets the flag.
template <std::floating_point T>
Flagged<T> division_scale(T x, T denominator, T numerator) {
    using Limits = std::numeric_limits<T>;
    constexpr T up = division_up<T>;
    const T top = std::abs(numerator);
    const T bottom = std::abs(denominator);
    const bool is_huge = exponent_field(top) - exponent_field(bottom) >= Limits::max_exponent * 3 / 4;
    const bool is_tiny = top * up < bottom * (2 * Limits::min() * up);
    const bool has_tiny_reciprocal = bottom > 1 / Limits::min();
    const bool has_tiny_operand = (bottom < Limits::min()) | (exponent_field(top) <= (sizeof(T) == 8 ? 53 : 23));
    const T for_both = has_tiny_reciprocal ? division_down<T> : has_tiny_operand ? up : 1;
    const T for_denominator = is_huge ? up : has_tiny_reciprocal ? division_down<T> : 1;
    const T for_numerator = is_huge | has_tiny_reciprocal ? 1 : up;
    const T factor = !(is_huge | is_tiny) ? for_both : x == denominator ? for_denominator : for_numerator;
    const bool has_zero = (top == 0) | (bottom == 0);
    return {has_zero ? canonical_nan<T> : x * factor, bool(has_zero | is_huge | is_tiny)};
}

// Rounds only once, after it has scaled back. The size of `quotient` tells which way that is.
template <std::floating_point T>
[[gnu::always_inline]] inline T division_fma(T residual, T reciprocal, T quotient, bool scales_back) {
    constexpr T down = division_down<T>;
    const T sum = std::fma(residual, reciprocal, quotient);
    const T scaled = sum * (!scales_back ? 1 : std::abs(quotient) >= 2 ? division_up<T> : down);
    // Rounding twice goes wrong only if the first time lands halfway between two denormals.
    constexpr T half_step = std::numeric_limits<T>::denorm_min() * division_up<T> / 2;
    const T lost_first = std::fma(residual, reciprocal, quotient - sum);
    const T lost_second = sum - scaled * division_up<T>;
    const bool is_false_tie = scales_back & (std::abs(lost_second) == half_step) & (lost_first != 0);
    return is_false_tie ? std::fma(lost_second + std::copysign(half_step / 2, lost_first), down, scaled) : scaled;
}
template <>
inline constexpr Denormals denormals_of<division_fma<float>> = Denormals::inputs_kept;
template <>
inline constexpr Denormals denormals_of<division_fma<double>> = Denormals::inputs_kept;

// Puts in the results for zeros, infinities, NaNs, overflow and underflow, and the sign.
template <std::floating_point T>
T division_fixup(T quotient, T denominator, T numerator) {
    using Limits = std::numeric_limits<T>;
    const T sign = std::copysign(T{1}, numerator) * std::copysign(T{1}, denominator);
    const bool is_infinite = (denominator == 0) | (std::abs(numerator) == infinity<T>);
    const bool is_zero = (numerator == 0) | (std::abs(denominator) == infinity<T>);
    const bool underflows =
        exponent_field(numerator) - exponent_field(denominator) < Limits::min_exponent - Limits::digits - 1;
    // The square of either limit leaves the range, and so gives whatever the rounding mode makes of that.
    const T limit = underflows ? Limits::min() : Limits::max();
    const T size = is_zero ? 0 : is_infinite ? infinity<T> : std::abs(quotient);
    const bool stands = is_zero | is_infinite | (!underflows & (size < infinity<T>));
    const T result = (stands ? size : limit) * (stands ? sign : sign * limit);
    return is_nan(numerator) | is_nan(denominator) | (is_infinite & is_zero) ? canonical_nan<T> : result;
}

// One of the 53-bit pieces of 2 / pi that reducing `angle` needs. Leading bits whose product with a large angle would
// be whole turns are skipped, and the pieces for the very largest are scaled by 2^128.
double two_over_pi_piece(double angle, uint32_t piece);

}
