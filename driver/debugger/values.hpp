#pragma once

#include "driver/data/numbers.hpp"
#include "isa/target.hpp"

#include <array>
#include <compare>

// What the debugger can look at, and how it reads and writes values as text.
namespace lanewise::debugger {

using LaneValues = std::array<uint32_t, wave_size>;
using WideLaneValues = std::array<uint64_t, wave_size>;

inline constexpr LaneMask all_lanes = ~LaneMask{0};

constexpr LaneMask lane_bit(unsigned lane) { return LaneMask{1} << lane; }
constexpr bool has_lane(LaneMask lanes, unsigned lane) { return (lanes & lane_bit(lane)) != 0; }

// Somewhere that holds a value.
struct Place {
    enum class Kind : uint8_t { variable, vector, scalar, lds, memory };

    Kind kind = Kind::vector;
    uint64_t number = 0; // an index into Code::variables, a register's number in the simulator, or a byte's address
    uint8_t bytes = 4;   // only in LDS and memory can it be another

    static constexpr Place vector(uint64_t number) { return {Kind::vector, number}; }
    static constexpr Place scalar(uint64_t number) { return {Kind::scalar, number}; }

    bool has_lanes() const { return kind <= Kind::vector; }
    bool is_register() const { return kind == Kind::vector || kind == Kind::scalar; }
    bool belongs_to_wave() const { return kind <= Kind::scalar; }
    Place operator+(uint64_t places) const { return {kind, number + places, bytes}; }

    auto operator<=>(const Place&) const = default;
};

// A lane mask or a double takes two registers.
enum class ValueType : uint8_t { bits, boolean, i32, u32, f32, f64, mask, i64, u64, f16, i16, i8 };

constexpr bool is_wide_number(ValueType type) {
    return type == ValueType::f64 || type == ValueType::i64 || type == ValueType::u64;
}

ValueType value_type(driver::NumberType type);

// Registers have no types. This is the one in which all of these lanes' values look natural, or else `bits`.
ValueType apparent_type(const LaneValues& values, LaneMask lanes);

double to_number(uint64_t bits, ValueType type);
std::string format_value(uint64_t bits, ValueType type);

// The same in at most `width` characters, with a float's last digits dropped. Empty if it cannot be done.
std::string format_within(uint64_t bits, ValueType type, size_t width);

// Takes 12, -3, 1.5, nan, true or 0x3f800000. Hex gives the bits themselves, and a value with no type is a float if it
// is written as one. Throws an InputError.
uint64_t parse_value(std::string_view text, std::optional<driver::NumberType> type);

// Such as "all lanes", "lane 5" or "lanes 0-3, 8".
std::string format_lanes(LaneMask lanes);

// Takes "all", or a list such as "0-3, 8". Throws an InputError.
LaneMask parse_lanes(std::string_view text);

}
