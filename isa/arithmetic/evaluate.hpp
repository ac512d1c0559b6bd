#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <utility>

// What surrounds every operation: raw bits, denormal modes and NaN results.
namespace lanewise::arith {

template <class T>
using Bits = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;

template <class T>
constexpr Bits<T> to_bits(T value) {
    if constexpr (std::floating_point<T>)
        return std::bit_cast<Bits<T>>(value);
    else
        return static_cast<Bits<T>>(value);
}

template <class T>
constexpr T from_bits(Bits<T> bits) {
    if constexpr (std::floating_point<T>)
        return std::bit_cast<T>(bits);
    else
        return static_cast<T>(bits);
}

template <class T>
inline constexpr Bits<T> sign_bit = Bits<T>{1} << (sizeof(T) * 8 - 1);
template <std::floating_point T>
inline constexpr T infinity = std::numeric_limits<T>::infinity();
template <std::floating_point T>
inline constexpr Bits<T> exponent_bits = to_bits(infinity<T>);
template <std::floating_point T>
inline constexpr Bits<T> quiet_bit = Bits<T>{1} << (std::numeric_limits<T>::digits - 2);

// Hosts disagree on which NaN an operation gives, so every NaN result becomes this one: 0x7fc00000 for a float.
template <std::floating_point T>
inline constexpr T canonical_nan = from_bits<T>(exponent_bits<T> | quiet_bit<T>);

template <std::floating_point T>
constexpr bool is_nan(T x) {
    return __builtin_isnan(x);
}

// A denormal becomes a zero of the same sign.
template <std::floating_point T>
constexpr T flush(T x) {
    const Bits<T> bits = to_bits(x);
    return from_bits<T>((bits & exponent_bits<T>) == 0 ? bits & sign_bit<T> : bits);
}

enum class Denormals : uint8_t { by_mode, flushed, kept, inputs_kept };
enum class Rounding : uint8_t { nearest, up, down, towards_zero };

// The floating-point controls, laid out as in SI's MODE register. A machine without one uses a fixed value.
struct FloatMode {
    uint32_t bits = 0x1c0; // as ProgramHeader::mode

    template <class T>
    constexpr bool flushes_inputs() const {
        return (bits & (sizeof(T) == 8 ? 0x40 : 0x10)) == 0;
    }
    template <class T>
    constexpr bool flushes_outputs() const {
        return (bits & (sizeof(T) == 8 ? 0x80 : 0x20)) == 0;
    }
    template <class T>
    constexpr Rounding rounding() const {
        return Rounding(bits >> (sizeof(T) == 8 ? 2 : 0) & 3);
    }
    constexpr bool rounds_to_nearest() const { return (bits & 0xf) == 0; }
    constexpr bool dx10_clamp() const { return (bits & 0x100) != 0; }
    constexpr bool ieee() const { return (bits & 0x200) != 0; }

    constexpr FloatMode with(Denormals handling) const {
        constexpr uint32_t keep_all = 0xf0;
        constexpr uint32_t keep_inputs = 0x50;
        switch (handling) {
        case Denormals::flushed: return {bits & ~keep_all};
        case Denormals::kept: return {bits | keep_all};
        case Denormals::inputs_kept: return {bits | keep_inputs};
        default: return *this;
        }
    }
};

// An operation that ignores the mode says so beside its definition.
template <auto Function>
inline constexpr Denormals denormals_of = Denormals::by_mode;

// Minimum and maximum skip a NaN operand, but in IEEE mode a signalling one makes the result NaN.
template <auto Function>
inline constexpr bool heeds_signalling_nans = false;

// An operation that returns a NaN operand with its payload says so beside its definition.
template <auto Function>
inline constexpr bool preserves_nan_payload = false;

template <auto Function>
constexpr FloatMode mode_for(FloatMode mode) {
    return mode.with(denormals_of<Function>);
}

template <class T>
constexpr T prepare_operand(FloatMode mode, T x) {
    if constexpr (std::floating_point<T>) {
        const Bits<T> kept = mode.flushes_inputs<T>() ? sign_bit<T> : ~Bits<T>{0};
        return from_bits<T>((to_bits(x) & exponent_bits<T>) == 0 ? to_bits(x) & kept : to_bits(x));
    } else {
        return x;
    }
}

// A result is rounded as IEEE 754 says, denormals included, and only then flushed.
template <bool PreservesNanPayload = false, class T>
constexpr T finish_result(FloatMode mode, T x) {
    if constexpr (std::floating_point<T>)
        return !PreservesNanPayload && is_nan(x) ? canonical_nan<T> : mode.flushes_outputs<T>() ? flush(x) : x;
    else
        return x;
}

template <std::floating_point T>
constexpr bool is_signalling(T x) {
    return is_nan(x) & ((to_bits(x) & quiet_bit<T>) == 0);
}

// All of `evaluate` but finish_result, which the simulator applies only to a wave that has a NaN or a denormal.
template <auto Function, class... Operands>
constexpr auto evaluate_unfinished(FloatMode mode, Operands... operands) {
    const auto result = Function(prepare_operand(mode_for<Function>(mode), operands)...);
    if constexpr (heeds_signalling_nans<Function>)
        return (mode.ieee() & (is_signalling(operands) | ...)) ? canonical_nan<decltype(+result)> : result;
    else
        return result;
}

template <auto Function, class... Operands>
constexpr auto evaluate(FloatMode mode, Operands... operands) {
    return finish_result<preserves_nan_payload<Function>>(mode_for<Function>(mode),
                                                          evaluate_unfinished<Function>(mode, operands...));
}

// `evaluate` for operands and a result given as raw bits. Operands past the function's last are ignored.
template <auto Function>
constexpr uint64_t evaluate_bits(FloatMode mode, uint64_t a, uint64_t b = 0, uint64_t c = 0) {
    const auto as = []<class T>(uint64_t bits, std::type_identity<T>) { return from_bits<T>(Bits<T>(bits)); };
    return [&]<class R, class... Operands>(R (*)(Operands...)) {
        const uint64_t bits[] = {a, b, c};
        return [&]<auto... i>(std::index_sequence<i...>) {
            return to_bits(evaluate<Function>(mode, as(bits[i], std::type_identity<Operands>{})...));
        }(std::index_sequence_for<Operands...>{});
    }(Function);
}

}
