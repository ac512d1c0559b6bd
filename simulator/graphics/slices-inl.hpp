// The fixed-function stages take a wave in slices: as many lanes as one host vector holds, which is always whole quads.
// Operators work lane by lane. A comparison gives a mask, with all bits set where it holds, and ?: chooses by one.
#if defined(LANEWISE_SLICES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEWISE_SLICES_INL
#undef LANEWISE_SLICES_INL
#else
#define LANEWISE_SLICES_INL
#endif

#include "simulator/lanes/rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lanewise::sim::HWY_NAMESPACE {

inline constexpr unsigned slice_lanes = HWY_TARGET == HWY_AVX3 ? 16 : HWY_TARGET == HWY_AVX2 ? 8 : 4;
inline constexpr unsigned slice_quads = slice_lanes / 4;
inline constexpr LaneMask whole_slice = (1U << slice_lanes) - 1;

// A cast from one of these to another keeps the bits.
using Floats = float __attribute__((vector_size(4 * slice_lanes)));
using Ints = int32_t __attribute__((vector_size(4 * slice_lanes)));
using Words = uint32_t __attribute__((vector_size(4 * slice_lanes)));
using WordPairs = uint64_t __attribute__((vector_size(4 * slice_lanes)));
using Mask = Ints;

// The first lane of each slice that has any of `lanes`.
HWY_INLINE EachLane slices_of(LaneMask lanes) {
    for (unsigned step = 1; step < slice_lanes; step *= 2)
        lanes |= lanes >> step;
    return {lanes & all_lanes / whole_slice};
}

template <class Vector>
HWY_INLINE Vector load_slice(const void* from) {
    Vector values;
    std::memcpy(&values, from, sizeof values);
    return values;
}

// A null row is all zeros.
template <class Vector>
HWY_INLINE Vector slice_of(const Row* row, unsigned first) {
    return row ? load_slice<Vector>(&(*row)[first]) : Vector{};
}

HWY_INLINE void set_slice(Row& row, unsigned first, auto values) { std::memcpy(&row[first], &values, sizeof values); }

HWY_INLINE Words splat(uint32_t value) { return Words{} + value; }
HWY_INLINE Ints splat(int32_t value) { return Ints{} + value; }
HWY_INLINE Floats splat(float value) { return Floats(splat(arith::to_bits(value))); }

HWY_INLINE Floats to_floats(Ints values) { return __builtin_convertvector(values, Floats); }
HWY_INLINE Ints truncated(Floats values) { return __builtin_convertvector(values, Ints); }

HWY_INLINE Ints rounded_down(Floats values) {
    const Ints whole = truncated(values);
    return to_floats(whole) > values ? whole - 1 : whole;
}

// If either is NaN, these give the second.
template <class Vector>
HWY_INLINE Vector lesser(Vector a, Vector b) {
    return a < b ? a : b;
}
template <class Vector>
HWY_INLINE Vector greater(Vector a, Vector b) {
    return a > b ? a : b;
}

// NaN becomes the lowest.
HWY_INLINE Floats limit(Floats x, Floats lowest, Floats highest) { return x > lowest ? lesser(highest, x) : lowest; }
HWY_INLINE Floats limit(Floats x, float lowest, float highest) {
    return lesser(greater(x, splat(lowest)), splat(highest));
}

// Which NaN an operation gives depends on the host.
HWY_INLINE Floats with_plain_nans(Floats x) {
    return x >= -arith::infinity<float> ? x : splat(arith::canonical_nan<float>);
}

// For a scalar function, which the compiler vectorises as long as it is left a loop.
template <class Result>
HWY_INLINE Result each_lane(auto function, auto... operands) {
    Result results{};
#pragma GCC unroll 1
    for (unsigned lane = 0; lane < slice_lanes; ++lane)
        results[lane] = function(operands[lane]...);
    return results;
}

// Lane n takes lane Source(n) of `low` and `high` laid end to end.
template <auto Source, class Vector>
HWY_INLINE Vector shuffled(Vector low, Vector high) {
    return [&]<unsigned... Lane>(std::integer_sequence<unsigned, Lane...>) HWY_ATTR {
        return __builtin_shufflevector(low, high, Source(Lane)...);
    }(std::make_integer_sequence<unsigned, slice_lanes>{});
}

constexpr unsigned quad_of(unsigned lane) { return lane / 4; }
constexpr unsigned even_lane(unsigned lane) { return 2 * lane; }
constexpr unsigned odd_lane(unsigned lane) { return 2 * lane + 1; }
template <unsigned Pixel>
constexpr unsigned in_own_quad(unsigned lane) {
    return lane / 4 * 4 + Pixel;
}

template <unsigned Pixel, class Vector>
HWY_INLINE Vector from_pixel(Vector values) {
    return shuffled<in_own_quad<Pixel>>(values, values);
}

// A vector of `element(0)`, `element(1)` and so on, made without going through memory.
template <class Vector>
HWY_INLINE Vector vector_of(auto element) {
    return [&]<unsigned... Index>(std::integer_sequence<unsigned, Index...>) HWY_ATTR {
        return Vector{element(Index)...};
    }(std::make_integer_sequence<unsigned, sizeof(Vector) / sizeof(Vector{}[0])>{});
}

HWY_INLINE Ints lane_numbers() {
    return vector_of<Ints>([](unsigned lane) { return int32_t(lane); });
}

// The part of `lanes` from `first` on.
HWY_INLINE Mask mask_of(LaneMask lanes, unsigned first) {
    return (splat(uint32_t(lanes >> first)) & splat(1U) << Words(lane_numbers())) != 0;
}

#if LANEWISE_AVX

using HostWords = hn::Vec<decltype(widest)>;

HWY_INLINE LaneMask bits_of(Mask mask) {
    uint64_t bits = 0;
    hn::StoreMaskBits(widest, hn::MaskFromVec(__builtin_bit_cast(HostWords, mask)), reinterpret_cast<uint8_t*>(&bits));
    return bits;
}

HWY_INLINE Words look_up(const std::array<uint32_t, 16>& table, Ints indices) {
    const auto part = [&](unsigned first) HWY_ATTR {
        const auto within = hn::IndicesFromVec(widest, __builtin_bit_cast(HostWords, indices & (slice_lanes - 1)));
        return __builtin_bit_cast(Words, hn::TableLookupLanes(hn::LoadU(widest, &table[first]), within));
    };
    return slice_lanes == 16 ? part(0) : indices < 8 ? part(0) : part(8);
}

#else

HWY_INLINE LaneMask bits_of(Mask mask) { return (mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8); }

HWY_INLINE Words look_up(const std::array<uint32_t, 16>& table, Ints indices) {
    return vector_of<Words>([&](unsigned lane) { return table[indices[lane]]; });
}

#endif

HWY_INLINE bool any(Mask mask) { return bits_of(mask) != 0; }

// For each lane, the word at its offset and the one after. Plain loads do this sooner than the host's gathers would.
HWY_INLINE std::array<Words, 2> gather_two(const void* bytes, Words offsets) {
    const auto half = [&](unsigned first) HWY_ATTR {
        return Words(vector_of<WordPairs>([&](unsigned n) HWY_ATTR {
            return read_unaligned<uint64_t>(static_cast<const char*>(bytes) + offsets[first + n]);
        }));
    };
    const Words low = half(0), high = half(slice_lanes / 2);
    return {shuffled<even_lane>(low, high), shuffled<odd_lane>(low, high)};
}

HWY_INLINE Mask passes(Comparison comparison, Floats value, Floats stored) {
    return ((value < stored ? splat(1) : value == stored ? splat(2) : splat(4)) & int32_t(comparison)) != 0;
}

}
HWY_AFTER_NAMESPACE();

#endif
