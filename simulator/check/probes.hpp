#pragma once

#include "simulator/check/shadow.hpp"
#include "simulator/lanes/signature.hpp"

namespace lanewise::sim {

template <auto Function, class T>
inline constexpr bool is_bitwise_on =
    is_one_of<Function, arith::copy<T>, arith::bit_not<T>, arith::bit_and<T>, arith::bit_or<T>, arith::bit_xor<T>,
              arith::bit_and_not<T>, arith::bit_or_not<T>, arith::bit_nand<T>, arith::bit_nor<T>, arith::bit_xnor<T>,
              arith::choose<T>, arith::select<T>, arith::shift_left<T>, arith::shift_right<T>,
              arith::shift_right<std::make_signed_t<T>>, arith::whole_quads<T>, arith::quad_mask<T>,
              arith::reverse_bits<T>, arith::set_bit<T>, arith::clear_bit<T>, arith::bit_is_set<T>,
              arith::bit_is_clear<T>, arith::extract_packed<T>, arith::extract_packed<std::make_signed_t<T>>>;

template <auto Function, class T>
inline constexpr bool is_choice_on =
    is_one_of<Function, arith::choose_by<arith::equal<T>>, arith::choose_by<arith::greater<T>>,
              arith::choose_by<arith::greater_equal<T>>>;

// Each bit of these functions' results is a copy of one operand's bit, or depends on few others.
template <auto Function>
inline constexpr bool moves_bits =
    is_bitwise_on<Function, uint32_t> || is_bitwise_on<Function, uint64_t> || is_choice_on<Function, float> ||
    is_choice_on<Function, int32_t> ||
    is_one_of<Function, arith::bit_field_insert, arith::bit_field_extract<uint32_t>, arith::bit_field_extract<int32_t>,
              arith::align_bit, arith::align_byte, arith::sign_extend_i8, arith::sign_extend_i16>;

// These give a defined result for some operands, such as a factor of zero, and otherwise none of its bits is.
template <auto Function>
inline constexpr bool may_ignore_operand =
    is_one_of<Function, arith::mul_lo, arith::mul_u24, arith::mul_i24, arith::mul_legacy, arith::f16_to_f32,
              arith::byte_to_f32<0>, arith::byte_to_f32<1>, arith::byte_to_f32<2>, arith::byte_to_f32<3>>;

template <auto Function>
uint64_t on_raw_bits(uint64_t a, uint64_t b, uint64_t c) {
    return arith::evaluate_bits<Function>({}, a, b, c);
}

// Null if any undefined bit of an operand makes all of the result undefined.
template <auto Function>
constexpr Probe probe_of() {
    if constexpr (is_one_of<Function, arith::shift_halves_left>)
        return on_raw_bits<arith::shift_left<uint64_t>>;
    else if constexpr (moves_bits<Function> || may_ignore_operand<Function>)
        return on_raw_bits<Function>;
    else
        return nullptr;
}

// How many dwords the function takes from a register as its operand `Index`. A flag counts as `flag_dwords`.
template <auto Function, size_t Index>
constexpr uint8_t operand_dwords_of(uint8_t flag_dwords) {
    if constexpr (Index >= Signature<Function>::operand_count) {
        return 0;
    } else {
        using T = typename Signature<Function>::template Operand<Index>;
        return std::same_as<T, arith::LaneId> ? 0 : std::same_as<T, bool> ? flag_dwords : (sizeof(T) + 3) / 4;
    }
}

template <auto Function>
inline constexpr uint8_t result_dwords_of =
    Signature<Function>::gives_value ? sizeof(value_of(typename Signature<Function>::Result{})) / 4 : 0;

}
