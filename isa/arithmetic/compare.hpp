#pragma once

#include "isa/arithmetic/evaluate.hpp"

// Comparisons, for integers and floats alike. With a NaN operand the plain ones are false and the `not_` ones true.
namespace lanewise::arith {

// clang-format off
template <class T> constexpr bool never(T /*a*/, T /*b*/) { return false; }
template <class T> constexpr bool less(T a, T b) { return a < b; }
template <class T> constexpr bool equal(T a, T b) { return a == b; }
template <class T> constexpr bool less_equal(T a, T b) { return a <= b; }
template <class T> constexpr bool greater(T a, T b) { return a > b; }
template <class T> constexpr bool less_or_greater(T a, T b) { return (a < b) | (a > b); }
template <class T> constexpr bool greater_equal(T a, T b) { return a >= b; }
template <class T> constexpr bool unordered(T a, T b) { return is_nan(a) | is_nan(b); }
template <class T> constexpr bool ordered(T a, T b) { return !unordered(a, b); }
template <class T> constexpr bool not_greater_equal(T a, T b) { return !(a >= b); }
template <class T> constexpr bool not_less_or_greater(T a, T b) { return !less_or_greater(a, b); }
template <class T> constexpr bool not_greater(T a, T b) { return !(a > b); }
template <class T> constexpr bool not_less_equal(T a, T b) { return !(a <= b); }
template <class T> constexpr bool not_equal(T a, T b) { return a != b; }
template <class T> constexpr bool not_less(T a, T b) { return !(a < b); }
template <class T> constexpr bool always(T /*a*/, T /*b*/) { return true; }
// clang-format on

// `classes` has a bit for each of: signalling NaN, quiet NaN; negative infinity, normal, denormal and zero; positive
// zero, denormal, normal and infinity.
template <std::floating_point T>
constexpr bool in_class(T x, uint32_t classes) {
    const Bits<T> size = to_bits(x) & ~sign_bit<T>;
    const uint32_t step = (size != 0) + ((size & exponent_bits<T>) != 0) + (size == exponent_bits<T>);
    const uint32_t number_class = size == to_bits(x) ? 6 + step : 5 - step;
    const uint32_t nan_class = (size & quiet_bit<T>) != 0;
    return (classes >> (size > exponent_bits<T> ? nan_class : number_class) & 1) != 0;
}
template <>
inline constexpr Denormals denormals_of<in_class<float>> = Denormals::kept;
template <>
inline constexpr Denormals denormals_of<in_class<double>> = Denormals::kept;

}
