#pragma once

#include "isa/arithmetic/compare.hpp"
#include "isa/arithmetic/integer.hpp"

// What R600 makes of a comparison, since it has no registers for lane masks.
namespace lanewise::arith {

// Bits that a comparison has picked. No float operand goes into them.
enum class Picked : uint32_t {};

template <class Pointer>
struct FirstOperand;
template <class T>
struct FirstOperand<bool (*)(T, T)> {
    using Type = T;
};
template <auto Compare>
using Compared = typename FirstOperand<decltype(+Compare)>::Type;

template <auto Compare>
constexpr Picked all_ones_if(Compared<Compare> a, Compared<Compare> b) {
    return Picked{Compare(a, b) ? UINT32_MAX : 0};
}

template <auto Compare>
constexpr Picked one_if(Compared<Compare> a, Compared<Compare> b) {
    return Picked{Compare(a, b) ? to_bits(1.0F) : 0};
}

template <auto Compare>
constexpr Picked choose_by(Compared<Compare> tested, uint32_t if_true, uint32_t if_false) {
    return Picked{Compare(tested, 0) ? if_true : if_false};
}

constexpr uint64_t choose_unless_zero_f64(double tested, uint64_t if_true, uint64_t if_false) {
    return tested != 0 ? if_true : if_false;
}

// A predicate counter nests branches with no stack: it counts the levels that a lane has to leave before it is active
// again. The flag is the new predicate.
constexpr Flagged<float> counter_unless(bool is_active, float counter) { return {is_active ? 0 : counter, is_active}; }

template <auto Compare>
constexpr Flagged<float> push_counter(float counter, Compared<Compare> tested) {
    return counter_unless((counter == 0) & Compare(tested, 0), counter + 1);
}

constexpr Flagged<float> invert_counter(float counter) {
    return counter_unless(counter == 1, counter == 0 ? 1 : counter);
}
constexpr Flagged<float> pop_counter(float counter, float levels) {
    return counter_unless(counter <= levels, counter - levels);
}
constexpr Flagged<float> clear_counter() { return {std::numeric_limits<float>::max(), false}; }
constexpr Flagged<float> restore_counter(float counter) { return counter_unless(counter == 0, counter); }

}
