#include "driver/data/numbers.hpp"

#include "isa/arithmetic/convert.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>

namespace lanewise::driver {
namespace {

static_assert(std::endian::native == std::endian::little, "buffers are kept in the GPU's byte order");

constexpr std::array<std::string_view, 11> type_names{"f32", "u32", "i32", "u8",  "i8", "u16",
                                                      "i16", "f16", "u64", "i64", "f64"};

uint64_t all_ones(NumberType type) { return ~uint64_t{0} >> (64 - 8 * type.bytes); }

int64_t sign_extended(uint64_t bits, NumberType type) {
    const unsigned spare = 64 - 8 * type.bytes;
    return static_cast<int64_t>(bits << spare) >> spare;
}

// A number as it is written, less its sign.
struct Spelling {
    std::string digits;
    bool negative = false;
    int base = 10;

    explicit Spelling(const Node& node) : digits(lower_case(node.text("a number"))) {
        std::erase(digits, '_');
        negative = digits.starts_with('-');
        digits.erase(0, negative || digits.starts_with('+') ? 1 : 0);
        base = digits.starts_with("0x") ? 16 : digits.starts_with("0o") ? 8 : digits.starts_with("0b") ? 2 : 10;
        digits.erase(0, base != 10 ? 2 : digits == ".inf" || digits == ".nan" ? 1 : 0);
    }

    template <class T, class... Base>
    std::optional<T> as(Base... in_base) const {
        T value{};
        const char* end = digits.data() + digits.size();
        const auto [stop, error] = std::from_chars(digits.data(), end, value, in_base...);
        return error == std::errc{} && stop == end && !digits.starts_with('-') ? std::optional(value) : std::nullopt;
    }
};

// 1e3 and 5.0 are whole numbers too.
std::optional<uint64_t> magnitude(const Spelling& spelling) {
    if (const auto whole = spelling.as<uint64_t>(spelling.base))
        return whole;
    const std::optional<double> real = spelling.base == 10 ? spelling.as<double>() : std::nullopt;
    return real && *real <= 0x1p53 && *real == std::floor(*real) ? std::optional(static_cast<uint64_t>(*real))
                                                                 : std::nullopt;
}

uint64_t read_integer(const Node& node, NumberType type) {
    const Spelling spelling(node);
    if (spelling.digits == "true" || spelling.digits == "false")
        return spelling.digits == "true" ? 1 : 0;
    const std::optional<uint64_t> size = magnitude(spelling);
    if (type.kind == NumberType::Kind::boolean && (!size || *size > 1 || spelling.negative))
        node.fail_expecting("true or false");
    if (!size)
        node.fail_expecting(std::format("a whole number ({})", type.name()));
    const bool is_signed = type.kind == NumberType::Kind::signed_integer;
    const uint64_t most_negative = is_signed ? all_ones(type) / 2 + 1 : 0;
    const uint64_t most = is_signed && spelling.base == 10 ? all_ones(type) / 2 : all_ones(type);
    if (*size > (spelling.negative ? most_negative : most))
        throw InputError(node.where(), "{} does not fit in {}", node.scalar, type.name());
    return (spelling.negative ? -*size : *size) & all_ones(type);
}

}

std::string NumberType::name() const {
    return kind == NumberType::Kind::boolean ? "bool" : std::format("{}{}", static_cast<char>(kind), 8 * bytes);
}

NumberType number_type(ScalarType type) {
    const NumberType::Kind kind = type == ScalarType::boolean ? NumberType::Kind::boolean
                                  : is_float(type)            ? NumberType::Kind::real
                                  : is_signed_integer(type)   ? NumberType::Kind::signed_integer
                                                              : NumberType::Kind::unsigned_integer;
    return {kind, static_cast<uint8_t>(bytes_in(type))};
}

std::optional<NumberType> find_number_type(std::string_view name) {
    if (std::ranges::find(type_names, name) == type_names.end())
        return std::nullopt;
    return NumberType{static_cast<NumberType::Kind>(name[0]),
                      static_cast<uint8_t>(std::stoi(std::string(name.substr(1))) / 8)};
}

NumberType read_number_type(const Node& node) {
    if (const auto type = find_number_type(lower_case(node.text("a type such as f32"))))
        return *type;
    throw InputError(node.where(), "unknown type '{}'; the types are {}", node.scalar, join(type_names, ", "));
}

double read_real(const Node& node) {
    const Spelling spelling(node);
    if (spelling.base != 10)
        throw InputError(node.where(),
                         "{} could be a float's bits or its value; write a decimal, or use an integer type",
                         node.scalar);
    const std::optional<double> value = spelling.as<double>();
    if (!value)
        node.fail_expecting("a number");
    return spelling.negative ? -*value : *value;
}

uint64_t read_number(const Node& node, NumberType type) {
    if (!type.is_real())
        return read_integer(node, type);
    const double value = read_real(node);
    // By way of a double, a decimal would be rounded twice.
    const std::optional<float> magnitude = type == f32_type ? Spelling(node).as<float>() : std::nullopt;
    const uint64_t bits = from_double(magnitude ? std::copysign(double{*magnitude}, value) : value, type);
    if (std::isfinite(value) && !std::isfinite(to_double(bits, type)))
        throw InputError(node.where(), "{} does not fit in {}", node.scalar, type.name());
    return bits;
}

uint64_t read_count(const Node& node, uint64_t min, uint64_t max) {
    const Spelling spelling(node);
    const std::optional<uint64_t> value = spelling.negative ? std::nullopt : magnitude(spelling);
    if (!value || *value < min || *value > max)
        node.fail_expecting(std::format("a whole number from {} to {}", min, max));
    return *value;
}

uint64_t parse_count(std::string_view text, uint64_t min, uint64_t max) {
    return read_count(scalar_node(text), min, max);
}

bool read_flag(const Node& node) { return read_number(node, {NumberType::Kind::boolean}) != 0; }

double read_tolerance(const Node& node) {
    const double amount = read_real(node);
    if (!std::isfinite(amount) || amount < 0)
        node.fail_expecting("a finite tolerance of 0 or more");
    return amount;
}

NumberType apparent_type(const Node& node, uint8_t bytes) {
    if (node.is_list()) {
        NumberType widest{NumberType::Kind::unsigned_integer, bytes};
        for (const Node& item : node.list) {
            if (const NumberType type = apparent_type(item, bytes);
                !widest.is_real() && type.kind != NumberType::Kind::unsigned_integer)
                widest = type;
        }
        return widest;
    }
    const Spelling spelling(node);
    if (spelling.base == 10 && !spelling.as<uint64_t>(10) && spelling.as<double>())
        return {NumberType::Kind::real, bytes};
    return {spelling.negative ? NumberType::Kind::signed_integer : NumberType::Kind::unsigned_integer, bytes};
}

uint64_t distance(uint64_t a, uint64_t b, NumberType integer_type) {
    const uint64_t sign = integer_type.kind == NumberType::Kind::signed_integer ? all_ones(integer_type) / 2 + 1 : 0;
    return std::max(a ^ sign, b ^ sign) - std::min(a ^ sign, b ^ sign);
}

uint64_t from_double(double value, NumberType real_type) {
    return real_type.bytes == 8   ? std::bit_cast<uint64_t>(value)
           : real_type.bytes == 4 ? std::bit_cast<uint32_t>(static_cast<float>(value))
                                  : std::bit_cast<uint16_t>(static_cast<_Float16>(value));
}

double to_double(uint64_t bits, NumberType type) {
    if (!type.is_real())
        return type.kind == NumberType::Kind::signed_integer ? static_cast<double>(sign_extended(bits, type))
                                                             : static_cast<double>(bits);
    const auto low = static_cast<uint32_t>(bits);
    return type.bytes == 8   ? std::bit_cast<double>(bits)
           : type.bytes == 4 ? std::bit_cast<float>(low)
                             : arith::f16_to_f32(low);
}

std::string format_number(uint64_t bits, NumberType type) {
    if (type.kind == NumberType::Kind::boolean)
        return bits != 0 ? "true" : "false";
    if (!type.is_real())
        return type.kind == NumberType::Kind::signed_integer ? std::to_string(sign_extended(bits, type))
                                                             : std::to_string(bits);
    const double value = to_double(bits, type);
    return type.bytes == 8 ? format_real(value) : format_real(static_cast<float>(value));
}

void reverse_byte_order(std::span<char> bytes, NumberType type) {
    for (size_t offset = 0; offset + type.bytes <= bytes.size(); offset += type.bytes)
        std::ranges::reverse(bytes.subspan(offset, type.bytes));
}

uint64_t load(std::string_view bytes, size_t offset, NumberType type) {
    uint64_t bits = 0;
    std::memcpy(&bits, bytes.data() + offset, type.bytes);
    return bits;
}

void store(std::string& bytes, size_t offset, NumberType type, uint64_t bits) {
    std::memcpy(bytes.data() + offset, &bits, type.bytes);
}

}
