#pragma once

#include "driver/data/document.hpp"
#include "isa/interface.hpp"

#include <optional>

namespace lanewise::driver {

// The type of one number in a buffer. A value of it travels as its bits, in the low end of a uint64_t.
struct NumberType {
    enum class Kind : char { unsigned_integer = 'u', signed_integer = 'i', real = 'f', boolean = 'b' };

    Kind kind = Kind::unsigned_integer;
    uint8_t bytes = 4;

    bool is_real() const { return kind == Kind::real; }
    std::string name() const; // such as "f32"

    bool operator==(const NumberType&) const = default;
};

inline constexpr NumberType u32_type{NumberType::Kind::unsigned_integer, 4};
inline constexpr NumberType u64_type{NumberType::Kind::unsigned_integer, 8};
inline constexpr NumberType f32_type{NumberType::Kind::real, 4};
inline constexpr NumberType f64_type{NumberType::Kind::real, 8};

NumberType number_type(ScalarType type);
std::optional<NumberType> find_number_type(std::string_view name);
NumberType read_number_type(const Node& node);

uint64_t read_number(const Node& node, NumberType type);
uint64_t read_count(const Node& node, uint64_t min, uint64_t max);
double read_real(const Node& node);
bool read_flag(const Node& node);
double read_tolerance(const Node& node);

// The same of text that stands in no file, such as an option's.
uint64_t parse_count(std::string_view text, uint64_t min, uint64_t max);

// The type of a number that is given none, going by how it is written: 1, -1 or 1.0. One float makes a list floats.
NumberType apparent_type(const Node& node, uint8_t bytes);

// The bits of a float's significand, the implied one included.
inline int precision_of(NumberType real_type) { return real_type.bytes == 8 ? 53 : real_type.bytes == 4 ? 24 : 11; }

// How far apart two integers are.
uint64_t distance(uint64_t a, uint64_t b, NumberType integer_type);

uint64_t from_double(double value, NumberType real_type);
double to_double(uint64_t bits, NumberType type);
std::string format_number(uint64_t bits, NumberType type);

// Converts all numbers between little-endian and big-endian.
void reverse_byte_order(std::span<char> bytes, NumberType type);

// The number must lie within the bytes.
uint64_t load(std::string_view bytes, size_t offset, NumberType type);
void store(std::string& bytes, size_t offset, NumberType type, uint64_t bits);

}
