#pragma once

#include "isa/arithmetic/float.hpp"

// Conversions and packing.
namespace lanewise::arith {

// For conversions that cannot overflow an integer.
template <class To, class From>
constexpr To convert(From x) {
    return static_cast<To>(x);
}

// A host with no instruction for this subtracts a large number, which makes 0 into -0 when it rounds down. Here only
// the sum is rounded. Its sign is cleared in the bits, because the host's compiler assumes rounding to nearest and
// would remove an abs().
template <>
inline float convert<float, uint32_t>(uint32_t x) {
    const float sum = float(int32_t(x >> 16) + 1) * 0x1p16F + float(int32_t(x & 0xffff) - 0x10000);
    return from_bits<float>(to_bits(sum) & ~sign_bit<float>);
}

// Rounds towards zero and saturates. NaN becomes 0.
template <std::integral To, std::floating_point From>
constexpr To truncate_to(From x) {
    constexpr auto lowest = From(std::numeric_limits<To>::min());
    constexpr auto past_highest = From(uint64_t{std::numeric_limits<To>::max()} + 1);
    const From in_range = x < past_highest ? max(x, lowest) : 0;
    return x >= past_highest ? std::numeric_limits<To>::max() : To(in_range);
}

// Here NaN saturates by its sign (CLRX).
inline int32_t floor_to_i32(float x) {
    return truncate_to<int32_t>(is_nan(x) ? std::copysign(infinity<float>, x) : std::floor(x));
}
inline int32_t round_half_up_to_i32(float x) {
    return int32_t(uint32_t(floor_to_i32(x)) + (x - std::floor(x) >= 0.5F));
}

template <uint32_t Index>
constexpr float byte_to_f32(uint32_t a) {
    return float(int32_t(byte_of(a, Index)));
}

// A signed four-bit number of sixteenths, as sample positions are stored.
constexpr float sixteenths_to_f32(uint32_t a) { return float(int32_t(a << 28) >> 28) / 16; }

// Half-precision values travel as bits, and gfx6 keeps their denormals in every mode.
inline float f16_to_f32(uint32_t half) {
    const uint32_t size = half & 0x7fff;
    const uint32_t normal = (size << 13) + (size >= 0x7c00 ? 0x70000000 : 0x38000000);
    const uint32_t denormal = to_bits(float(int32_t(size)) * 0x1p-24F);
    return from_bits<float>((size < 0x400 ? denormal : normal) | (half & 0x8000) << 16);
}

inline uint32_t f32_to_f16_towards_zero(float x) {
    const uint32_t size = to_bits(x) & ~sign_bit<float>;
    const uint32_t normal = min((size - 0x38000000) >> 13, 0x7bffU);
    const auto denormal = uint32_t(int32_t(from_bits<float>(min(size, 0x38800000U)) * 0x1p24F));
    const uint32_t sign = to_bits(x) >> 16 & 0x8000;
    const uint32_t number = size < 0x38800000 ? denormal : size == exponent_bits<float> ? 0x7c00 : normal;
    return is_nan(x) ? 0x7e00 : sign | number;
}

// A sum with 2^13 times as much keeps just a half's bits of x, and the product overflows just when a half does.
inline uint32_t f32_to_f16(float x) {
    const uint32_t exponent = median3(to_bits(x) & exponent_bits<float>, to_bits(0x1p-14F), to_bits(0x1p16F));
    const float rounder = std::copysign(from_bits<float>(exponent + (13 << 23)), x);
    return f32_to_f16_towards_zero(std::copysign((x + rounder) - rounder, x) * 0x1p112F * 0x1p-112F);
}

constexpr uint32_t pack_halves(uint32_t low, uint32_t high) { return (low & 0xffff) | high << 16; }
inline uint32_t pack_f16_towards_zero(float a, float b) {
    return pack_halves(f32_to_f16_towards_zero(a), f32_to_f16_towards_zero(b));
}
constexpr uint32_t pack_u16(uint32_t a, uint32_t b) { return pack_halves(min(a, 0xffffU), min(b, 0xffffU)); }
constexpr uint32_t pack_i16(int32_t a, int32_t b) {
    return pack_halves(median3(a, -0x8000, 0x7fff), median3(b, -0x8000, 0x7fff));
}

inline int32_t round_into(float x, int32_t lowest, int32_t highest) {
    return median3(truncate_to<int32_t>(std::nearbyint(x)), lowest, highest);
}
inline uint32_t pack_unorm16(float a, float b) {
    return pack_halves(round_into(a * 65535, 0, 65535), round_into(b * 65535, 0, 65535));
}
inline uint32_t pack_snorm16(float a, float b) {
    return pack_halves(round_into(a * 32767, -32767, 32767), round_into(b * 32767, -32767, 32767));
}

// Replaces one byte of `bytes`. Unlike the other conversions to integers, it follows the f32 rounding mode.
inline uint32_t pack_u8(float x, uint32_t index, uint32_t bytes) {
    return bit_field_insert(shift_left(0xffU, index * 8), shift_left(round_into(x, 0, 255), index * 8), bytes);
}

}
