#include "driver/debugger/values.hpp"

#include "driver/wording.hpp"
#include "support/real_literal.hpp"
#include "support/text.hpp"

#include <bit>
#include <cmath>

namespace lanewise::debugger {
namespace {

constexpr double likely_limit = 1 << 24;

template <class Test>
bool all_of(const LaneValues& values, LaneMask lanes, Test test) {
    for (; lanes != 0; lanes &= lanes - 1) {
        if (!test(values[std::countr_zero(lanes)]))
            return false;
    }
    return true;
}

}

ValueType value_type(driver::NumberType type) {
    using enum driver::NumberType::Kind;
    if (type.kind == real)
        return type.bytes == 2 ? ValueType::f16 : type.bytes == 4 ? ValueType::f32 : ValueType::f64;
    if (type.kind == signed_integer)
        return std::array{ValueType::i8, ValueType::i16, ValueType::i32, ValueType::i64}.at(
            std::countr_zero(type.bytes));
    return type.kind == boolean ? ValueType::boolean : type.bytes == 8 ? ValueType::u64 : ValueType::u32;
}

ValueType apparent_type(const LaneValues& values, LaneMask lanes) {
    if (all_of(values, lanes, [](uint32_t bits) { return std::abs(to_number(bits, ValueType::i32)) <= likely_limit; }))
        return ValueType::i32;
    const auto is_likely_float = [](uint32_t bits) {
        const double size = std::abs(to_number(bits, ValueType::f32));
        return size == 0 || !std::isfinite(size) || (size >= 1 / likely_limit && size <= likely_limit);
    };
    return all_of(values, lanes, is_likely_float) ? ValueType::f32 : ValueType::bits;
}

double to_number(uint64_t bits, ValueType type) {
    switch (type) {
    case ValueType::boolean: return bits != 0 ? 1 : 0;
    case ValueType::i8: return int8_t(bits);
    case ValueType::i16: return int16_t(bits);
    case ValueType::i32: return int32_t(bits);
    case ValueType::i64: return double(int64_t(bits));
    case ValueType::f16: return driver::to_double(bits, {driver::NumberType::Kind::real, 2});
    case ValueType::f32: return std::bit_cast<float>(uint32_t(bits));
    case ValueType::f64: return std::bit_cast<double>(bits);
    default: return double(bits);
    }
}

std::string format_value(uint64_t bits, ValueType type) {
    switch (type) {
    case ValueType::bits: return std::format("{:#010x}", bits);
    case ValueType::boolean: return bits != 0 ? "true" : "false";
    case ValueType::i8:
    case ValueType::i16:
    case ValueType::i32: return std::to_string(int32_t(to_number(bits, type)));
    case ValueType::i64: return std::to_string(int64_t(bits));
    case ValueType::u32:
    case ValueType::u64: return std::to_string(bits);
    case ValueType::f16: return add_decimal_point(std::format("{:.5g}", to_number(bits, type)));
    case ValueType::f32: return format_real_literal(std::bit_cast<float>(uint32_t(bits)));
    case ValueType::f64: return format_real_literal(std::bit_cast<double>(bits));
    default: return std::format("{:#018x}", bits);
    }
}

std::string format_within(uint64_t bits, ValueType type, size_t width) {
    constexpr int most_digits = 7, fewest_digits = 2;
    std::string text = format_value(bits, type);
    if (text.size() > width && type == ValueType::bits)
        text.erase(0, 2);
    if (text.size() > width && type == ValueType::boolean)
        text = bits != 0 ? "T" : "F";
    const bool may_round = type == ValueType::f32 || type == ValueType::f16 || is_wide_number(type);
    for (int digits = most_digits; may_round && text.size() > width && digits >= fewest_digits; --digits)
        text = std::format("{:.{}g}", to_number(bits, type), digits);
    return text.size() <= width ? text : "";
}

uint64_t parse_value(std::string_view text, std::optional<driver::NumberType> type) {
    using driver::NumberType;
    const std::string word = lower_case(trim(text));
    if (word == "true" || word == "false")
        return word == "true" ? 1 : 0;
    const driver::Node node = driver::scalar_node(word);
    const uint8_t bytes = type ? type->bytes : 4;
    if (word.starts_with("0x"))
        return read_number(node, NumberType{NumberType::Kind::unsigned_integer, bytes});
    return read_number(node, type ? *type : driver::apparent_type(node, bytes));
}

LaneMask parse_lanes(std::string_view text) {
    if (lower_case(trim(text)) == "all")
        return all_lanes;
    const auto read_lane = [](std::string_view word, uint64_t least) {
        return driver::parse_count(trim(word), least, wave_size - 1);
    };
    const size_t comma = text.find(',');
    const std::string_view range = text.substr(0, comma);
    const size_t dash = range.find('-');
    const uint64_t first = read_lane(range.substr(0, dash), 0);
    const uint64_t last = dash == range.npos ? first : read_lane(range.substr(dash + 1), first);
    return (all_lanes << first & ~(all_lanes << last << 1)) |
           (comma == text.npos ? 0 : parse_lanes(text.substr(comma + 1)));
}

std::string format_lanes(LaneMask lanes) {
    constexpr size_t most_ranges = 4;
    if (lanes == 0 || lanes == all_lanes)
        return lanes == 0 ? "no lane" : "all lanes";
    const std::vector<std::string> ranges = driver::lane_ranges(lanes);
    if (ranges.size() > most_ranges)
        return std::format("{} lanes ({}, {}, {}, ...)", std::popcount(lanes), ranges[0], ranges[1], ranges[2]);
    return (std::has_single_bit(lanes) ? "lane " : "lanes ") + join(ranges, ", ");
}

}
