#pragma once

#include "isa/arithmetic/convert.hpp"
#include "simulator/formats.hpp"

#include <algorithm>

// One component's code in memory, and the value that it stands for. With `numbers` known, a loop over these vectorises.
namespace lanewise::sim {

class SrgbCurve {
public:
    // Floats that agree above their lowest 16 bits share a bucket, within which the code goes up at most once. All
    // below the first bucket have the code 0.
    static constexpr float lowest = 0x1p-13F;
    static constexpr uint32_t first_bucket = std::bit_cast<uint32_t>(lowest) >> 16;
    static constexpr uint32_t last_bucket = std::bit_cast<uint32_t>(1.0F) >> 16;

    static const SrgbCurve& get();

    std::array<float, 256 + 1> linear{}; // by code. Both tables end with a spare entry, for those who read two at once

    // Adding a float's lowest 16 bits to its bucket's entry leaves its code above them.
    std::array<uint32_t, last_bucket - first_bucket + 2> buckets{};

    uint32_t code_of(float x) const {
        const uint32_t bits = arith::to_bits(x > lowest ? std::min(x, 1.0F) : lowest);
        return (buckets[(bits >> 16) - first_bucket] + (bits & 0xffff)) >> 16;
    }

private:
    SrgbCurve();
};

inline NumberFormat numbers_of(const ElementFormat& format, unsigned component) {
    using enum NumberFormat;
    if (component != 3 || (format.numbers != srgb && !format.has_unsigned_alpha))
        return format.numbers;
    if (format.is_integer())
        return uint;
    return format.numbers == uscaled || format.numbers == sscaled ? uscaled : unorm;
}

inline double highest_code(unsigned bits) { return double((int64_t{1} << bits) - 1); }

// The floats of 11 and 10 bits are half-precision ones with no sign and a shorter mantissa.
[[gnu::always_inline]] inline uint32_t decode_float(uint32_t code, unsigned bits) {
    return bits == 32 ? code : arith::to_bits(arith::f16_to_f32(code << (bits == 16 ? 0 : 15 - bits)));
}

[[gnu::always_inline]] inline uint32_t encode_float(float x, unsigned bits) {
    using namespace arith;
    if (bits >= 16)
        return bits == 32 ? to_bits(x) : f32_to_f16(x);
    const unsigned dropped = 15 - bits;
    const uint32_t below = f32_to_f16_towards_zero(x) >> dropped;
    const float middle = (f16_to_f32(below << dropped) + f16_to_f32((below + 1) << dropped)) / 2;
    const uint32_t nearest = below + ((x > middle) | ((x == middle) & (below % 2 != 0)));
    return x <= 0 ? 0 : x < infinity<float> ? nearest : below;
}

[[gnu::always_inline]] inline uint32_t decode(uint32_t code, unsigned bits, NumberFormat numbers) {
    using namespace arith;
    using enum NumberFormat;
    const int32_t as_signed = int32_t(code << (32 - bits)) >> (32 - bits);
    switch (numbers) {
    case unorm: return to_bits(float(code / highest_code(bits)));
    case snorm: return to_bits(max(float(as_signed / max(highest_code(bits - 1), 1.0)), -1.0F));
    case uscaled: return to_bits(float(code));
    case sscaled: return to_bits(float(as_signed));
    case uint: return code;
    case sint: return uint32_t(as_signed);
    case snorm_no_zero: return to_bits(float((2.0 * as_signed + 1) / highest_code(bits)));
    case floating: return decode_float(code, bits);
    case srgb: return to_bits(SrgbCurve::get().linear[code & 255]);
    }
    return 0;
}

// A negative code has its sign in the bits above `bits` too.
[[gnu::always_inline]] inline uint32_t encode(uint32_t value, unsigned bits, NumberFormat numbers) {
    using namespace arith;
    using enum NumberFormat;
    const double x = is_nan(from_bits<float>(value)) ? 0 : from_bits<float>(value);
    const double top = highest_code(bits);
    const double signed_top = highest_code(bits - 1);
    const auto code = [](double wanted, double lowest, double highest) {
        constexpr double rounder = 0x1.8p52; // adding this rounds to a whole number, and leaves it in the low bits
        return uint32_t(to_bits(min(max(wanted, lowest), highest) + rounder));
    };
    switch (numbers) {
    case unorm: return code(x * top, 0, top);
    case snorm: return code(x * signed_top, -signed_top, signed_top);
    case uscaled: return code(x, 0, top);
    case sscaled: return code(x, -signed_top - 1, signed_top);
    case uint: return code(value, 0, top);
    case sint: return code(int32_t(value), -signed_top - 1, signed_top);
    case snorm_no_zero: return code((x * top - 1) / 2, -signed_top - 1, signed_top);
    case floating: return encode_float(from_bits<float>(value), bits);
    case srgb: return SrgbCurve::get().code_of(from_bits<float>(value));
    }
    return 0;
}

}
