#pragma once

#include "isa/arithmetic.hpp"

#include <tuple>

// What the type of an arithmetic function says about the instruction that it serves.
namespace lanewise::sim {

template <class T>
inline constexpr bool is_flagged = false;
template <class T>
inline constexpr bool is_flagged<arith::Flagged<T>> = true;

template <class Pointer>
struct SignatureOf;

template <class R, class... Ts>
struct SignatureOf<R (*)(Ts...)> {
    using Result = R;
    template <size_t Index>
    using Operand = std::tuple_element_t<Index, std::tuple<Ts...>>;

    static constexpr size_t operand_count = sizeof...(Ts);
    static constexpr bool gives_value = !std::same_as<R, bool>;
    static constexpr bool gives_flag = !gives_value || is_flagged<R>;

    template <class T>
    static constexpr bool takes = (std::same_as<Ts, T> || ...);
    template <class T>
    static constexpr bool involves = std::same_as<R, T> || takes<T>;
    static constexpr bool is_wide = involves<double> || involves<uint64_t> || involves<int64_t>;
};

template <auto Function>
using Signature = SignatureOf<decltype(+Function)>;

template <auto Function>
struct FunctionTag {};

template <auto Function, auto... Candidates>
inline constexpr bool is_one_of = (std::same_as<FunctionTag<Function>, FunctionTag<Candidates>> || ...);

// clang-format off
template <class T> constexpr auto value_of(T result) { if constexpr (is_flagged<T>) return result.value; else return result; }
template <class T> constexpr bool flag_in(T result) { if constexpr (is_flagged<T>) return result.flag; else return result; }
// clang-format on

}
