#pragma once

#include "isa/arithmetic/evaluate.hpp"
#include "isa/arithmetic/integer.hpp"

#include <cmath>

// Floating-point operations whose results are exact or correctly rounded.
namespace lanewise::arith {

inline float add_f32(float a, float b) { return a + b; }
inline float sub_f32(float a, float b) { return a - b; }
inline float mul_f32(float a, float b) { return a * b; }
inline float fma_f32(float a, float b, float c) { return std::fma(a, b, c); }
inline double add_f64(double a, double b) { return a + b; }
inline double mul_f64(double a, double b) { return a * b; }
inline double fma_f64(double a, double b, double c) { return std::fma(a, b, c); }

// Direct3D 9's product: zero times anything, even infinity or NaN, is zero.
inline float mul_legacy(float a, float b) { return (a == 0) | (b == 0) ? 0.0F : a * b; }

// Unlike fma, these round the product, and they have no denormals in any mode.
inline float mad_f32(float a, float b, float c) { return flush(a * b) + c; }
inline float mad_legacy(float a, float b, float c) { return flush(mul_legacy(a, b)) + c; }
template <>
inline constexpr Denormals denormals_of<mad_f32> = Denormals::flushed;
template <>
inline constexpr Denormals denormals_of<mad_legacy> = Denormals::flushed;

template <int Exponent>
float mad_legacy_scaled(float a, float b, float c) {
    return flush(mad_legacy(a, b, c)) * (Exponent < 0 ? 0.5F : float(1 << max(Exponent, 0)));
}

// The same two with the addend before the second factor.
inline float mad_by_last(float a, float addend, float b) { return mad_f32(a, b, addend); }
inline float mad_legacy_by_last(float a, float addend, float b) { return mad_legacy(a, b, addend); }

// The specular term of Direct3D's LIT instruction.
inline float mul_lit(float a, float b, float c) {
    constexpr float lowest = std::numeric_limits<float>::lowest();
    return (b > lowest) & (c > 0) ? mul_legacy(a, b) : lowest;
}

// An integer that sorts as the float does, with -0 below +0.
template <std::floating_point T>
constexpr auto rank(T x) {
    const auto bits = std::make_signed_t<Bits<T>>(to_bits(x));
    return bits < 0 ? bits ^ std::numeric_limits<decltype(+bits)>::max() : bits;
}

// If only one operand is NaN, these give the other.
template <std::floating_point T>
constexpr T min_number(T a, T b) {
    return is_nan(b) | (!is_nan(a) & (rank(a) < rank(b))) ? a : b;
}
template <std::floating_point T>
constexpr T max_number(T a, T b) {
    return is_nan(b) | (!is_nan(a) & (rank(a) > rank(b))) ? a : b;
}

inline float min_f32(float a, float b) { return min_number(a, b); }
inline float max_f32(float a, float b) { return max_number(a, b); }
inline double min_f64(double a, double b) { return min_number(a, b); }
inline double max_f64(double a, double b) { return max_number(a, b); }

// These three pick among ranks, where a NaN is given one that loses.
inline int32_t rank_or(float x, int32_t for_nan) { return is_nan(x) ? for_nan : rank(x); }
inline float with_rank(int32_t wanted) { return from_bits<float>(to_bits(rank(from_bits<float>(to_bits(wanted))))); }
inline float min3_f32(float a, float b, float c) {
    return with_rank(min3(rank_or(a, INT32_MAX), rank_or(b, INT32_MAX), rank_or(c, INT32_MAX)));
}
inline float max3_f32(float a, float b, float c) {
    return with_rank(max3(rank_or(a, INT32_MIN), rank_or(b, INT32_MIN), rank_or(c, INT32_MIN)));
}
inline float median3_f32(float a, float b, float c) {
    const int32_t x = rank_or(a, INT32_MAX), y = rank_or(b, INT32_MAX), z = rank_or(c, INT32_MAX);
    return with_rank(max3(x, y, z) == INT32_MAX ? min3(x, y, z) : median3(x, y, z));
}
// Before gfx9 these pass a denormal through in every mode (LLVM's supportsMinMaxDenormModes).
#define LANEWISE_PICKS_AN_OPERAND(function)                                                                            \
    template <>                                                                                                        \
    inline constexpr Denormals denormals_of<function> = Denormals::kept;                                               \
    template <>                                                                                                        \
    inline constexpr bool heeds_signalling_nans<function> = true
LANEWISE_PICKS_AN_OPERAND(min_f32);
LANEWISE_PICKS_AN_OPERAND(max_f32);
LANEWISE_PICKS_AN_OPERAND(min_f64);
LANEWISE_PICKS_AN_OPERAND(max_f64);
LANEWISE_PICKS_AN_OPERAND(min3_f32);
LANEWISE_PICKS_AN_OPERAND(max3_f32);
LANEWISE_PICKS_AN_OPERAND(median3_f32);
#undef LANEWISE_PICKS_AN_OPERAND

// The atomics that compare floats. They look at bits, so that denormals count on any host.
template <std::floating_point T>
constexpr T compare_store_float(T old, T expected, T value) {
    const bool both_zero = ((to_bits(old) | to_bits(expected)) & ~sign_bit<T>) == 0;
    return both_zero || (to_bits(old) == to_bits(expected) && !is_nan(old)) ? value : old;
}
template <std::floating_point T>
constexpr T compare_swap_float(T old, T value, T expected) {
    return compare_store_float(old, expected, value);
}

constexpr float compare_swap_flushed(float old, float value, float expected) {
    return compare_swap_float(flush(old), flush(value), flush(expected));
}
constexpr float exchange_flushed(float /*old*/, float value) { return flush(value); }
constexpr uint32_t flush_bits(uint32_t bits) { return to_bits(flush(from_bits<float>(bits))); }

// A plain compare and select, so a NaN on either side gives `b`.
inline float min_legacy(float a, float b) { return a < b ? a : b; }
inline float max_legacy(float a, float b) { return a >= b ? a : b; }
template <>
inline constexpr bool preserves_nan_payload<min_legacy> = true;
template <>
inline constexpr bool preserves_nan_payload<max_legacy> = true;

// The clamp modifier. DirectX 10 wants NaN to become zero.
template <std::floating_point T>
constexpr T saturate(T x, bool nan_to_zero) {
    const T clamped = from_bits<T>(median3(rank(x), rank(T{0}), rank(T{1})));
    return !is_nan(x) ? clamped : nan_to_zero ? T{0} : canonical_nan<T>;
}

inline float floor_f32(float x) { return std::floor(x); }
inline float ceil_f32(float x) { return std::ceil(x); }
inline float trunc_f32(float x) { return std::trunc(x); }
inline float round_even_f32(float x) { return std::nearbyint(x); }

// The difference rounds up to 1 for a tiny negative x, and gfx6 lets it: LLVM clamps the result itself there.
inline float fract_f32(float x) { return x - std::floor(x); }
inline double fract_f64(double x) { return x - std::floor(x); }

// The exponent must be that of a normal number.
template <std::floating_point T>
constexpr T power_of_two(int32_t exponent) {
    using Limits = std::numeric_limits<T>;
    return from_bits<T>(Bits<T>(exponent + Limits::max_exponent - 1) << (Limits::digits - 1));
}

template <std::floating_point T>
constexpr auto exponent_field(T x) {
    return std::make_signed_t<Bits<T>>((to_bits(x) & exponent_bits<T>) >> (std::numeric_limits<T>::digits - 1));
}

// A double holds the product exactly, so it is rounded only once.
inline float ldexp_f32(float x, int32_t exponent) {
    return float(double{x} * power_of_two<double>(median3(exponent, -400, 400)));
}
inline double ldexp_f64(double x, int32_t exponent) { return std::ldexp(x, exponent); }

// x is mantissa * 2^exponent, with the mantissa's size in [0.5, 1). Unlike later chips, gfx6 gives NaN and -1 for
// infinity and NaN (CLRX).
template <std::floating_point T>
T frexp_mantissa(T x) {
    const T normal = x * (exponent_field(x) == 0 ? T(0x1p64) : 1);
    const T mantissa = from_bits<T>((to_bits(normal) & ~exponent_bits<T>) | to_bits(T(0.5)));
    return x == 0 ? x : std::abs(x) < infinity<T> ? mantissa : canonical_nan<T>;
}

template <std::floating_point T>
int32_t frexp_exponent(T x) {
    const T scale = exponent_field(x) == 0 ? T(0x1p64) : 1;
    const auto exponent = int32_t(exponent_field(x * scale) - exponent_field(scale) + 1);
    return x == 0 ? 0 : std::abs(x) < infinity<T> ? exponent : -1;
}

// Of three values, picks the one for the axis along which (x, y, z) is longest. Ties go to z, then y.
inline float by_major_axis(float x, float y, float z, float for_x, float for_y, float for_z) {
    const bool z_major = (std::abs(z) >= std::abs(x)) & (std::abs(z) >= std::abs(y));
    return z_major ? for_z : std::abs(y) >= std::abs(x) ? for_y : for_x;
}

// A direction's cube-map face, its coordinates on that face, and twice its major axis.
inline float cube_face(float x, float y, float z) {
    return by_major_axis(x, y, z, x < 0 ? 1 : 0, y < 0 ? 3 : 2, z < 0 ? 5 : 4);
}
inline float cube_s(float x, float y, float z) { return by_major_axis(x, y, z, x < 0 ? z : -z, x, z < 0 ? -x : x); }
inline float cube_t(float x, float y, float z) { return by_major_axis(x, y, z, -y, y < 0 ? -z : z, -y); }
inline float cube_major_axis(float x, float y, float z) { return 2 * by_major_axis(x, y, z, x, y, z); }

}
