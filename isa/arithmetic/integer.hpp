#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

// Integer and bitwise operations. A template takes the operand's type: min<int32_t>, bit_and<uint64_t>.
namespace lanewise::arith {

// Before Evergreen, a value that does not fit the 9 bits of AR becomes -256.
constexpr int32_t fit_address_register(int32_t value) { return uint32_t(value) + 256 < 512 ? value : -256; }

template <class T>
inline constexpr uint32_t width = sizeof(T) * 8;

// A result with a second, one-bit output: a carry, a borrow or a condition code.
template <class T>
struct Flagged {
    T value;
    std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t> flag; // as a bool, it would keep lane loops from vectorising
};

// clang-format off
template <class T> constexpr T copy(T a) { return a; }
template <class T> constexpr T select(T if_clear, T if_set, bool condition) { return condition ? if_set : if_clear; }
template <class T> constexpr T choose(T if_set, T if_clear, bool condition) { return condition ? if_set : if_clear; }

template <class T> constexpr T bit_not(T a) { return ~a; }
template <class T> constexpr T bit_and(T a, T b) { return a & b; }
template <class T> constexpr T bit_or(T a, T b) { return a | b; }
template <class T> constexpr T bit_xor(T a, T b) { return a ^ b; }
template <class T> constexpr T bit_and_not(T a, T b) { return a & ~b; }
template <class T> constexpr T bit_or_not(T a, T b) { return a | ~b; }
template <class T> constexpr T bit_nand(T a, T b) { return ~(a & b); }
template <class T> constexpr T bit_nor(T a, T b) { return ~(a | b); }
template <class T> constexpr T bit_xnor(T a, T b) { return ~(a ^ b); }

// A count is taken modulo the width. A signed type shifts its sign in from the left.
template <class T> constexpr T shift_left(T a, uint32_t count) { return a << count % width<T>; }
template <class T> constexpr T shift_right(T a, uint32_t count) { return a >> count % width<T>; }

template <class T> constexpr T add(T a, T b) { return a + b; }
template <class T> constexpr T sub(T a, T b) { return a - b; }
template <class T> constexpr T sub_reversed(T a, T b) { return b - a; }
template <class T> constexpr T min(T a, T b) { return b < a ? b : a; }
template <class T> constexpr T max(T a, T b) { return a < b ? b : a; }
template <class T> constexpr T min3(T a, T b, T c) { return min(min(a, b), c); }
template <class T> constexpr T max3(T a, T b, T c) { return max(max(a, b), c); }
template <class T> constexpr T median3(T a, T b, T c) { return max(min(a, b), min(max(a, b), c)); }

// The flag says that the first operand was picked.
template <class T> constexpr Flagged<T> min_picking(T a, T b) { return {min(a, b), a < b}; }
template <class T> constexpr Flagged<T> max_picking(T a, T b) { return {max(a, b), a > b}; }

// Bits are counted with plain arithmetic, since most hosts have no vector instructions that do it.
template <class T> constexpr uint32_t count_ones(T a) {
    constexpr T all = ~T{0};
    a -= a >> 1 & all / 3;
    a = (a & all / 5) + (a >> 2 & all / 5);
    a = (a + (a >> 4)) & all / 17;
    for (int step = 0; step < std::countr_zero(sizeof(T)); ++step)
        a += a >> (8 << step);
    return a & 0xff;
}
template <class T> constexpr T fill_below_highest_one(T a) {
    for (int step = 0; step < std::countr_zero(8 * sizeof(T)); ++step)
        a |= a >> (1 << step);
    return a;
}
template <class T> constexpr uint32_t count_zeros(T a) { return count_ones(T(~a)); }
template <class T> constexpr T set_bit(uint32_t bit, T a) { return a | shift_left(T{1}, bit); }
template <class T> constexpr T clear_bit(uint32_t bit, T a) { return a & ~shift_left(T{1}, bit); }
template <class T> constexpr bool bit_is_set(T a, uint32_t bit) { return (shift_right(a, bit) & 1) != 0; }
template <class T> constexpr bool bit_is_clear(T a, uint32_t bit) { return !bit_is_set(a, bit); }

// These give -1 if there is no such bit.
template <class T> constexpr int32_t lowest_one(T a) { return int32_t(count_ones(T(a ^ (a - 1))) - 1) | -int32_t{a == 0}; }
template <class T> constexpr int32_t lowest_zero(T a) { return lowest_one(T(~a)); }
template <class T> constexpr int32_t leading_zeros(T a) { return int32_t(count_zeros(fill_below_highest_one(a))) | -int32_t{a == 0}; }
template <class T> constexpr int32_t leading_signs(T a) { return leading_zeros(std::make_unsigned_t<T>(a < 0 ? ~a : a)); }
// clang-format on

constexpr Flagged<uint32_t> add_carry(uint32_t a, uint32_t b) { return {a + b, a > ~b}; }
constexpr Flagged<uint32_t> sub_borrow(uint32_t a, uint32_t b) { return {a - b, a < b}; }

constexpr Flagged<uint32_t> add_with_carry(uint32_t a, uint32_t b, bool carry) {
    const uint32_t sum = a + b + carry;
    return {sum, ((a & b) | ((a | b) & ~sum)) >> 31 != 0};
}

constexpr Flagged<uint32_t> sub_with_borrow(uint32_t a, uint32_t b, bool borrow) {
    const uint32_t difference = a - b - borrow;
    return {difference, ((~a & b) | ((~a | b) & difference)) >> 31 != 0};
}

constexpr uint32_t carry_of(uint32_t a, uint32_t b) { return add_carry(a, b).flag; }
constexpr uint32_t borrow_of(uint32_t a, uint32_t b) { return sub_borrow(a, b).flag; }

// The flag is signed overflow.
constexpr Flagged<uint32_t> add_overflow(uint32_t a, uint32_t b) {
    return {a + b, (~(a ^ b) & (a ^ (a + b))) >> 31 != 0};
}
constexpr Flagged<uint32_t> sub_overflow(uint32_t a, uint32_t b) {
    return {a - b, ((a ^ b) & (a ^ (a - b))) >> 31 != 0};
}

constexpr uint32_t abs_i32(int32_t a) { return a < 0 ? 0 - uint32_t(a) : uint32_t(a); }
constexpr uint32_t abs_difference_i32(uint32_t a, uint32_t b) { return abs_i32(int32_t(a - b)); }
constexpr int32_t sign_extend_i8(uint32_t a) { return int8_t(a); }
constexpr int32_t sign_extend_i16(uint32_t a) { return int16_t(a); }
constexpr int32_t sign_extend_i24(uint32_t a) { return int32_t(a << 8) >> 8; }

constexpr uint32_t mul_lo(uint32_t a, uint32_t b) { return a * b; }
constexpr uint32_t mul_hi_u32(uint32_t a, uint32_t b) { return uint32_t(uint64_t{a} * b >> 32); }
constexpr int32_t mul_hi_i32(int32_t a, int32_t b) { return int32_t(int64_t{a} * b >> 32); }
constexpr uint32_t mul_u24(uint32_t a, uint32_t b) { return (a & 0xffffff) * (b & 0xffffff); }
constexpr uint32_t mul_i24(uint32_t a, uint32_t b) { return mul_lo(sign_extend_i24(a), sign_extend_i24(b)); }
constexpr uint32_t mul_hi_u24(uint32_t a, uint32_t b) { return mul_hi_u32(a & 0xffffff, b & 0xffffff); }
constexpr int32_t mul_hi_i24(uint32_t a, uint32_t b) { return mul_hi_i32(sign_extend_i24(a), sign_extend_i24(b)); }
constexpr uint32_t mad_u24(uint32_t a, uint32_t b, uint32_t c) { return mul_u24(a, b) + c; }
constexpr uint32_t mad_i24(uint32_t a, uint32_t b, uint32_t c) { return mul_i24(a, b) + c; }

// In 0.32 fixed point, and never too large, as the division that compilers build on it needs. A double is exact
// enough for that, and vectorises.
constexpr uint32_t reciprocal_u32(uint32_t a) { return uint32_t(double{UINT32_MAX} / max(a, 1U)); }
constexpr int32_t reciprocal_i32(int32_t a) { return INT32_MAX / (a == 0 ? 1 : a); }

template <class T>
constexpr T bit_mask(uint32_t size, uint32_t offset) {
    return shift_left(T(shift_left(T{1}, size) - 1), offset);
}

// A signed type extends the field's top bit. A field that runs off the top ends there.
template <class T>
constexpr T extract_field(T a, uint32_t offset, uint32_t size) {
    const uint32_t unused = width<T> - min(size, width<T>);
    return size == 0 ? 0 : shift_right(shift_left(shift_right(a, offset), unused), unused);
}

template <class T>
constexpr T bit_field_extract(T a, uint32_t offset, uint32_t size) {
    return extract_field(a, offset, size % 32);
}

// The scalar unit's form, with the offset in the low bits of `field` and the size in bits 22:16.
template <class T>
constexpr T extract_packed(T a, uint32_t field) {
    return extract_field(a, field, field >> 16 & 0x7f);
}

constexpr uint32_t bit_field_insert(uint32_t mask, uint32_t a, uint32_t b) { return (mask & a) | (~mask & b); }

// Shifts the 64-bit value high:low to the right.
constexpr uint32_t align_bit(uint32_t high, uint32_t low, uint32_t count) {
    return shift_right(low, count) | shift_left(high << 1, ~count);
}
constexpr uint32_t align_byte(uint32_t high, uint32_t low, uint32_t count) { return align_bit(high, low, count * 8); }

// 64 bits as two vector registers hold them. Addresses are shifted often, and this spares joining the halves.
struct Halves {
    uint32_t low;
    uint32_t high;
};

constexpr Halves shift_halves_left(Halves a, uint32_t count) {
    const uint32_t low = shift_left(a.low, count);
    const uint32_t high = shift_left(a.high, count) | shift_right(a.low >> 1, ~count);
    return {(count & 32) != 0 ? 0 : low, (count & 32) != 0 ? low : high};
}

template <class T>
constexpr T reverse_bits(T a) {
    T mask = ~T{0};
#pragma GCC unroll 6
    for (uint32_t step = width<T> / 2; step > 0; step /= 2) {
        mask ^= mask << step;
        a = (a >> step & mask) | (a & mask) << step;
    }
    return a;
}

constexpr uint32_t count_ones_add(uint32_t a, uint32_t sum) { return count_ones(a) + sum; }

// The number of the lane that computes, for an operation whose result depends on it.
enum class LaneId : uint32_t {};

// These count the bits of one half of a lane mask that belong to lower lanes.
constexpr uint32_t count_below_low(uint32_t mask, uint32_t sum, LaneId lane) {
    return count_ones_add(mask & (bit_mask<uint32_t>(uint32_t(lane), 0) | (0 - uint32_t(lane) / 32)), sum);
}
constexpr uint32_t count_below_high(uint32_t mask, uint32_t sum, LaneId lane) {
    return count_ones_add(mask & bit_mask<uint32_t>(uint32_t(lane), 0) & (0 - uint32_t(lane) / 32), sum);
}

// Sets all four bits of each quad that has any.
template <class T>
constexpr T whole_quads(T a) {
    return ((a | a >> 1 | a >> 2 | a >> 3) & (~T{0} / 15)) * 15;
}

// One bit for each quad that has any.
template <class T>
constexpr T quad_mask(T a) {
    T mask = 0;
    for (uint32_t quad = 0; quad < width<T> / 4; ++quad)
        mask |= T((a >> quad * 4 & 15) != 0) << quad;
    return mask;
}

constexpr uint32_t byte_of(uint32_t a, uint32_t index) { return a >> index * 8 & 0xff; }
constexpr uint32_t sad_u32(uint32_t a, uint32_t b, uint32_t sum) { return max(a, b) - min(a, b) + sum; }

constexpr uint32_t sad_u16(uint32_t a, uint32_t b, uint32_t sum) {
    return sad_u32(a >> 16, b >> 16, sad_u32(a & 0xffff, b & 0xffff, sum));
}

constexpr uint32_t sad_u8(uint32_t a, uint32_t b, uint32_t sum) {
    for (uint32_t i = 0; i < 4; ++i)
        sum = sad_u32(byte_of(a, i), byte_of(b, i), sum);
    return sum;
}

constexpr uint32_t sad_high_u8(uint32_t a, uint32_t b, uint32_t sum) { return (sad_u8(a, b, 0) << 16) + sum; }

// Leaves out the bytes that are zero in `b`.
constexpr uint32_t masked_sad_u8(uint32_t a, uint32_t b, uint32_t sum) {
    for (uint32_t i = 0; i < 4; ++i)
        sum = byte_of(b, i) == 0 ? sum : sad_u32(byte_of(a, i), byte_of(b, i), sum);
    return sum;
}

// Slides `b` along the bytes of `a`, and adds each of the four sums to its own 16 bits of `sums`.
template <auto Sad>
constexpr uint64_t sliding_sads(uint64_t a, uint32_t b, uint64_t sums) {
    uint64_t result = 0;
    for (uint32_t i = 0; i < 4; ++i)
        result |= uint64_t{Sad(uint32_t(a >> i * 8), b, uint32_t(sums >> i * 16)) & 0xffff} << i * 16;
    return result;
}

// The mean of each pair of bytes, rounded up where that byte of `round` is odd.
constexpr uint32_t average_u8(uint32_t a, uint32_t b, uint32_t round) {
    return (a & b) + ((a ^ b) >> 1 & 0x7f7f7f7f) + ((a ^ b) & round & 0x01010101);
}

// What only atomics do. Each gives the new value of a memory location from its `old` one.
// clang-format off
template <class T> constexpr T exchange(T /*old*/, T value) { return value; }
template <class T> constexpr T compare_store(T old, T expected, T value) { return old == expected ? value : old; }
template <class T> constexpr T compare_swap(T old, T value, T expected) { return compare_store(old, expected, value); }
template <class T> constexpr T increment_wrap(T old, T limit) { return old >= limit ? 0 : old + 1; }
template <class T> constexpr T decrement_wrap(T old, T limit) { return old == 0 || old > limit ? limit : old - 1; }
template <class T> constexpr T mask_or(T old, T mask, T value) { return (old & ~mask) | value; }
// clang-format on

}
