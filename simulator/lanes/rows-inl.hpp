// Whole-row steps that a compiler does not vectorise well by itself: blends, and lane masks to and from rows.
// Like every -inl.hpp file this is included once for each vector path, hence the guard that toggles.
#if defined(LANEWISE_ROWS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEWISE_ROWS_INL
#undef LANEWISE_ROWS_INL
#else
#define LANEWISE_ROWS_INL
#endif

#include "simulator/lanes/lanes.hpp"

#include <hwy/highway.h>

#include <algorithm>

#undef LANEWISE_AVX
#define LANEWISE_AVX (HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3)

HWY_BEFORE_NAMESPACE();
namespace lanewise::sim::HWY_NAMESPACE {

inline constexpr bool on_avx_path = LANEWISE_AVX;

alignas(64) inline constexpr std::array<uint32_t, 32> single_bits = [] {
    std::array<uint32_t, 32> bits{};
    for (unsigned i = 0; i < bits.size(); ++i)
        bits[i] = 1U << i;
    return bits;
}();

#if LANEWISE_AVX

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::ScalableTag<uint32_t> widest;
inline constexpr unsigned widest_lanes = hn::MaxLanes(widest);
inline constexpr unsigned vectors = wave_size / widest_lanes; // in a row

using Vector = hn::Vec<decltype(widest)>;

// The part of `lanes` that covers one host vector.
template <class Tag>
HWY_INLINE auto host_mask(Tag tag, LaneMask lanes, unsigned first) {
    if constexpr (HWY_TARGET == HWY_AVX3) {
        const LaneMask bits = lanes >> first;
        return hn::LoadMaskBits(tag, reinterpret_cast<const uint8_t*>(&bits));
    } else {
        return hn::TestBit(hn::Set(tag, uint32_t(lanes >> first / 32 * 32)), hn::Load(tag, &single_bits[first % 32]));
    }
}

HWY_INLINE void copy_row(Row& to, const Row& from) {
    HWY_UNROLL(8)
    for (unsigned i = 0; i < wave_size; i += widest_lanes)
        hn::Store(hn::Load(widest, &from[i]), widest, &to[i]);
}

HWY_INLINE void blend_row(Row& to, const Row& from, LaneMask lanes) {
    HWY_UNROLL(8)
    for (unsigned i = 0; i < wave_size; i += widest_lanes) {
        const auto mask = host_mask(widest, lanes, i);
        hn::Store(hn::IfThenElse(mask, hn::Load(widest, &from[i]), hn::Load(widest, &to[i])), widest, &to[i]);
    }
}

HWY_INLINE void mask_to_flags(Row& flags, LaneMask lanes) {
    HWY_UNROLL(8)
    for (unsigned i = 0; i < wave_size; i += widest_lanes)
        hn::Store(hn::VecFromMask(widest, host_mask(widest, lanes, i)), widest, &flags[i]);
}

HWY_INLINE LaneMask flags_to_mask(const Row& flags) {
    LaneMask lanes = 0;
    HWY_UNROLL(8)
    for (unsigned i = 0; i < wave_size; i += widest_lanes) {
        uint16_t bits = 0;
        hn::StoreMaskBits(widest, hn::MaskFromVec(hn::Load(widest, &flags[i])), reinterpret_cast<uint8_t*>(&bits));
        lanes |= LaneMask{bits} << i;
    }
    return lanes;
}

// Twice a float's bits, taken as signed, is near zero just when its exponent is all zeros or all ones. Zero itself and
// infinity fall just outside the range that is tested. AVX-512's own test would not see a denormal while the host reads
// them as zeros.
HWY_INLINE bool may_hold_nan_or_denormal(const Row& floats) {
    const hn::RebindToSigned<decltype(widest)> as_signed;
    auto nearest = hn::Set(widest, UINT32_MAX);
    HWY_UNROLL(8)
    for (unsigned i = 0; i < wave_size; i += widest_lanes) {
        const auto bits = hn::BitCast(as_signed, hn::Load(widest, &floats[i]));
        nearest = hn::Min(nearest, hn::Sub(hn::BitCast(widest, hn::Abs(hn::Add(bits, bits))), hn::Set(widest, 1)));
    }
    return !hn::AllTrue(widest, hn::Eq(nearest, hn::Max(nearest, hn::Set(widest, 0xffffff))));
}

// A quicker test for the same, while the host reads denormals as zeros: a zero that has bits set is one of them.
HWY_INLINE bool may_hold_nan_or_false_zero(const Row& floats) {
    const hn::Rebind<float, decltype(widest)> as_floats;
    Vector found = hn::Zero(widest);
    HWY_UNROLL(8)
    for (unsigned i = 0; i < wave_size; i += widest_lanes) {
        const Vector bits = hn::Load(widest, &floats[i]);
#if HWY_TARGET == HWY_AVX3
        const auto is_odd = _mm512_cmp_ps_mask(hn::BitCast(as_floats, bits).raw, hn::Zero(as_floats).raw, _CMP_EQ_UQ);
        found.raw = _mm512_mask_or_epi32(found.raw, is_odd, found.raw, bits.raw);
#else
        const auto is_odd = _mm256_cmp_ps(hn::BitCast(as_floats, bits).raw, hn::Zero(as_floats).raw, _CMP_EQ_UQ);
        found = hn::Or(found, hn::And(bits, Vector{_mm256_castps_si256(is_odd)}));
#endif
    }
    return !hn::AllFalse(widest, hn::Ne(hn::Add(found, found), hn::Zero(widest)));
}

// Each dword of the result is the one of `a` followed by `b` that `Pick` numbers.
template <auto Pick, size_t... Dword>
HWY_INLINE Vector shuffled(Vector a, Vector b, std::index_sequence<Dword...> /*dwords*/) {
    typedef uint32_t Dwords __attribute__((vector_size(sizeof(Vector)))); // NOLINT(modernize-use-using)
    return {decltype(a.raw)(__builtin_shufflevector(Dwords(a.raw), Dwords(b.raw), Pick(Dword)...))};
}

template <size_t Half>
constexpr size_t interleaved(size_t dword) {
    return Half * widest_lanes / 2 + dword / 2 + dword % 2 * widest_lanes;
}

template <size_t Half>
constexpr size_t every_other(size_t dword) {
    return 2 * dword + Half;
}

// A 64-bit value has its halves in two rows, where the host wants them side by side.
HWY_INLINE void join_halves(uint64_t* to, const Row* halves) {
    constexpr std::make_index_sequence<widest_lanes> dwords;
    const hn::Repartition<uint64_t, decltype(widest)> wide;
    HWY_UNROLL(8)
    for (unsigned i = 0; i < wave_size; i += widest_lanes) {
        const Vector low = hn::Load(widest, &halves[0][i]), high = hn::Load(widest, &halves[1][i]);
        hn::Store(hn::BitCast(wide, shuffled<interleaved<0>>(low, high, dwords)), wide, to + i);
        hn::Store(hn::BitCast(wide, shuffled<interleaved<1>>(low, high, dwords)), wide, to + i + widest_lanes / 2);
    }
}

HWY_INLINE void split_halves(Row* halves, const uint64_t* from) {
    constexpr std::make_index_sequence<widest_lanes> dwords;
    const hn::Repartition<uint64_t, decltype(widest)> wide;
    HWY_UNROLL(8)
    for (unsigned i = 0; i < wave_size; i += widest_lanes) {
        const Vector first = hn::BitCast(widest, hn::Load(wide, from + i));
        const Vector second = hn::BitCast(widest, hn::Load(wide, from + i + widest_lanes / 2));
        hn::Store(shuffled<every_other<0>>(first, second, dwords), widest, &halves[0][i]);
        hn::Store(shuffled<every_other<1>>(first, second, dwords), widest, &halves[1][i]);
    }
}

#else

// Only the AVX paths have a use for these.
void join_halves(uint64_t* to, const Row* halves);
void split_halves(Row* halves, const uint64_t* from);
bool may_hold_nan_or_false_zero(const Row& floats);

HWY_INLINE void copy_row(Row& to, const Row& from) { to = from; }

// These are plain loops, in shapes that a compiler vectorises for any host.
HWY_NOINLINE inline void mask_to_flags(Row& flags, LaneMask lanes) {
    for (unsigned first = 0; first < wave_size; first += 32) {
        for (unsigned i = 0; i < 32; ++i)
            flags[first + i] = flag_of((uint32_t(lanes >> first) & single_bits[i]) != 0);
    }
}

HWY_NOINLINE inline void blend_row(Row& to, const Row& from, LaneMask lanes) {
    Row flags;
    mask_to_flags(flags, lanes);
    for (unsigned lane = 0; lane < wave_size; ++lane)
        to[lane] = arith::bit_field_insert(flags[lane], from[lane], to[lane]);
}

HWY_NOINLINE inline LaneMask flags_to_mask(const Row& flags) {
    uint32_t low = 0;
    uint32_t high = 0;
    for (unsigned i = 0; i < 32; ++i) {
        low |= flag_of(is_set(flags[i])) & single_bits[i];
        high |= flag_of(is_set(flags[32 + i])) & single_bits[i];
    }
    return uint64_t{high} << 32 | low;
}

HWY_NOINLINE inline bool may_hold_nan_or_denormal(const Row& floats) {
    uint32_t found = 0;
    for (const uint32_t bits : floats) {
        const auto size = int32_t(bits & ~arith::sign_bit<float>);
        found |= flag_of(((size != 0) & (size < 0x800000)) | (size > int32_t{arith::exponent_bits<float>}));
    }
    return found != 0;
}

#endif

// Doubles, by their high halves.
HWY_INLINE bool may_hold_nan(const Row& halves) {
    uint32_t highest = 0;
    for (unsigned lane = 0; lane < wave_size; ++lane)
        highest = std::max(highest, halves[lane] << 1);
    return highest >= arith::exponent_bits<double> >> 31;
}

HWY_INLINE void write_row(Row& to, const Row& from, LaneMask lanes) {
    if (lanes == all_lanes) [[likely]]
        copy_row(to, from);
    else
        blend_row(to, from, lanes);
}

template <class Test>
HWY_INLINE LaneMask lanes_where(Test test) {
    Row flags;
    for (unsigned lane = 0; lane < wave_size; ++lane)
        flags[lane] = flag_of(test(lane));
    return flags_to_mask(flags);
}

HWY_INLINE bool holds_only(const Row& row, uint32_t value, LaneMask lanes) {
    if (lanes != all_lanes)
        return (lanes_where([&](unsigned lane) HWY_ATTR { return row[lane] != value; }) & lanes) == 0;
#if LANEWISE_AVX
    Vector differences = hn::Zero(widest);
    HWY_UNROLL(8)
    for (unsigned i = 0; i < wave_size; i += widest_lanes)
        differences = hn::Or(differences, hn::Xor(hn::Load(widest, &row[i]), hn::Set(widest, value)));
    return hn::AllTrue(widest, hn::Eq(differences, hn::Zero(widest)));
#else
    return std::ranges::count(row, value) == wave_size;
#endif
}

// In order. A full wave takes a loop whose end the host can predict.
template <class Action>
HWY_INLINE void for_lanes(LaneMask lanes, Action action) {
    if (lanes == all_lanes) {
        HWY_UNROLL(4)
        for (unsigned lane = 0; lane < wave_size; ++lane)
            action(lane);
    } else {
        for (const unsigned lane : EachLane{lanes})
            action(lane);
    }
}

HWY_INLINE void fill_row(Row& row, uint32_t value) {
    for (unsigned lane = 0; lane < wave_size; ++lane)
        row[lane] = value;
}

}
HWY_AFTER_NAMESPACE();

#endif
