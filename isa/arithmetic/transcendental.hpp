#pragma once

#include "isa/arithmetic/float.hpp"

// The hardware approximates these to within one unit in the last place (ULP), and its exact bits are not published.
// Ours keep to that bound using only correctly rounded steps. The polynomials are weighted least-squares fits.
namespace lanewise::arith {

// Horner's rule, constant term first.
template <class... Rest>
float polynomial(float x, float first, Rest... rest) {
    if constexpr (sizeof...(rest) == 0)
        return first;
    else
        return std::fma(polynomial(x, rest...), x, first);
}

inline float rcp_f32(float x) { return 1 / x; }
inline float sqrt_f32(float x) { return std::sqrt(x); }
inline double rcp_f64(double x) { return 1 / x; }
inline double sqrt_f64(double x) { return std::sqrt(x); }
inline double rsq_f64(double x) { return 1 / std::sqrt(x); }

// The root halves the quotient's error, which the other order would not. Scaling by 4, and back by a half, keeps the
// quotient normal. It is done in the exponents, or the host's compiler would divide both ways and then select.
inline float rsq_f32(float x) {
    const uint32_t one = to_bits(1.0F), doubling = uint32_t{x > 1} << 23;
    const float root = std::sqrt(from_bits<float>(one + 2 * doubling) / std::abs(x)) * from_bits<float>(one - doubling);
    return x < 0 ? canonical_nan<float> : std::copysign(root, x);
}

inline float exp2_f32(float x) {
    // Adding this rounds to a whole number and leaves it in the low bits.
    constexpr float rounder = 0x1.8p23F;
    const float shifted = x + rounder;
    const float fraction = x - (shifted - rounder);
    const float mantissa = polynomial(fraction, 1.0F, 0.693147182F, 0.240226448F, 0.0555035919F, 0.00961884111F,
                                      0.00133911369F, 0.00015238006F);
    const float power = from_bits<float>(to_bits(mantissa) + (to_bits(shifted) << 23));
    const float large = x * infinity<float>; // also carries a NaN through
    return x < -126 ? 0.0F : x < 128 ? power : large;
}

inline float log2_f32(float x) {
    // Splits x into 2^exponent * (1 + f), with 1 + f between the square roots of 1/2 and 2.
    constexpr uint32_t root_half = 0x3f3504f3;
    const int32_t exponent = int32_t(to_bits(x) - root_half) >> 23;
    const float f = from_bits<float>(to_bits(x) - (uint32_t(exponent) << 23)) - 1;
    const float tail = polynomial(f, 1.92859098e-08F, -0.721347332F, 0.480898201F, -0.360697865F, 0.288570166F,
                                  -0.239596337F, 0.204542592F, -0.191154107F, 0.186542079F, -0.110191338F);
    const float logarithm = std::fma(f, 1.44269502F, f * tail) + float(exponent);
    const float special = x == 0 ? -infinity<float> : x < 0 ? canonical_nan<float> : x;
    return (x > 0) & (x < infinity<float>) ? logarithm : special;
}

// For an angle of at most a quarter turn either way.
inline float sine_near_zero(float turns) {
    const float tail = polynomial(turns * turns, -2.0176374e-07F, -41.3416824F, 81.602623F, -76.5847778F, 39.7875748F);
    // Leaving out a tiny angle's correction keeps denormals, and so the host's treatment of them, out of the sum.
    const float correction = std::abs(turns) < 0x1p-60F ? 0.0F : turns * tail;
    return std::copysign(min(std::abs(std::fma(turns, 6.28318548F, correction)), 1.0F), turns);
}

// The angle is in whole turns. Beyond 256 of them the hardware acts as if it were 0.
inline float sin_f32(float turns) {
    const float angle = turns - std::nearbyint(turns);
    const float folded = std::abs(angle) > 0.25F ? std::copysign(0.5F, angle) - angle : angle;
    const float sine = turns == 0 ? turns : sine_near_zero(folded);
    return std::abs(turns) <= 256 ? sine : angle - angle; // NOLINT(misc-redundant-expression): NaN if not finite
}

inline float cos_f32(float turns) {
    const float angle = turns - std::nearbyint(turns);
    return std::abs(turns) <= 256 ? sine_near_zero(0.25F - std::abs(angle)) : std::fma(angle, 0.0F, 1.0F);
}

// The forms for older shader models, which have no infinity: it becomes the largest number, or zero.
template <std::floating_point T>
T clamp_infinity(T x) {
    return std::abs(x) == infinity<T> ? std::copysign(std::numeric_limits<T>::max(), x) : x;
}
inline float zero_infinity(float x) { return std::abs(x) == infinity<float> ? std::copysign(0.0F, x) : x; }

inline float rcp_clamp_f32(float x) { return clamp_infinity(rcp_f32(x)); }
inline float rsq_clamp_f32(float x) { return clamp_infinity(rsq_f32(x)); }
inline float log2_clamp_f32(float x) { return clamp_infinity(log2_f32(x)); }
inline double rcp_clamp_f64(double x) { return clamp_infinity(rcp_f64(x)); }
inline double rsq_clamp_f64(double x) { return clamp_infinity(rsq_f64(x)); }
inline float rcp_legacy(float x) { return zero_infinity(rcp_f32(x)); }
inline float rsq_legacy(float x) { return zero_infinity(rsq_f32(x)); }

// The single-precision transcendental unit has no denormals in any mode; LLVM scales around it for that reason.
// clang-format off
template <> inline constexpr Denormals denormals_of<rcp_f32> = Denormals::flushed;
template <> inline constexpr Denormals denormals_of<rcp_clamp_f32> = Denormals::flushed;
template <> inline constexpr Denormals denormals_of<rcp_legacy> = Denormals::flushed;
template <> inline constexpr Denormals denormals_of<rsq_f32> = Denormals::flushed;
template <> inline constexpr Denormals denormals_of<rsq_clamp_f32> = Denormals::flushed;
template <> inline constexpr Denormals denormals_of<rsq_legacy> = Denormals::flushed;
template <> inline constexpr Denormals denormals_of<sqrt_f32> = Denormals::flushed;
template <> inline constexpr Denormals denormals_of<exp2_f32> = Denormals::flushed;
template <> inline constexpr Denormals denormals_of<log2_f32> = Denormals::flushed;
template <> inline constexpr Denormals denormals_of<log2_clamp_f32> = Denormals::flushed;
// clang-format on

}
