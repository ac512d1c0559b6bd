// Reduces the lanes of an access to bit masks over chunks of memory.
#if defined(LANEWISE_FOOTPRINT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LANEWISE_FOOTPRINT_INL
#undef LANEWISE_FOOTPRINT_INL
#else
#define LANEWISE_FOOTPRINT_INL
#endif

#include "simulator/check/races.hpp"
#include "simulator/lanes/access-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lanewise::sim::HWY_NAMESPACE {

HWY_INLINE void add_piece(Footprint& footprint, uint32_t chunk, UnitMask units) {
    if (footprint.count != 0 && footprint.pieces[footprint.count - 1].chunk == chunk)
        footprint.pieces[footprint.count - 1].units |= units;
    else if (units != 0)
        footprint.pieces[footprint.count++] = {chunk, units};
}

// The units of one chunk that any lane has. An idle lane's is UINT32_MAX.
HWY_INLINE UnitMask sweep_chunk(const Row& units, uint32_t chunk) {
#if LANEWISE_AVX
    // On these paths a shift past the last bit gives zero.
    const Vector one = hn::Set(widest, 1);
    Vector low = hn::Zero(widest), high = low;
    HWY_UNROLL(8)
    for (unsigned i = 0; i < wave_size; i += widest_lanes) {
        const Vector unit = hn::Sub(hn::Load(widest, &units[i]), hn::Set(widest, 64 * chunk));
        low = hn::Or(low, hn::Shl(one, unit));
        high = hn::Or(high, hn::Shl(one, hn::Sub(unit, hn::Set(widest, 32))));
    }
    const hn::Repartition<uint64_t, decltype(widest)> wide;
    alignas(64) uint64_t parts[widest_lanes / 2];
    hn::Store(hn::BitCast(wide, hn::Or(hn::InterleaveLower(widest, low, high), hn::InterleaveUpper(widest, low, high))),
              wide, parts);
    UnitMask found = 0;
    for (const uint64_t part : parts)
        found |= part;
#else
    UnitMask found = 0;
    for (const uint32_t unit : units)
        found |= unit / 64 == chunk ? UnitMask{1} << unit % 64 : 0;
#endif
    return found;
}

// For lanes at consecutive units.
HWY_INLINE bool try_run(const LaneAccess& access, Footprint& footprint) {
    const unsigned first = first_lane(access.lanes), shift = access.unit_bits;
    const Row& offsets = *access.offsets;
    const uint32_t start = offsets[first] >> shift;
    const auto is_apart = [&](unsigned lane) HWY_ATTR { return (offsets[lane] >> shift) - lane != start - first; };
    if (access.first_units() != 1 || (lanes_where(is_apart) & access.lanes) != 0)
        return false;
    footprint.pieces[0] = {start / 64, access.lanes >> first << start % 64};
    footprint.count = 1;
    if (const UnitMask overflow = access.lanes >> first >> 1 >> (63 - start % 64); overflow != 0)
        footprint.pieces[footprint.count++] = {start / 64 + 1, overflow};
    return true;
}

HWY_INLINE void find_footprint(const LaneAccess& access, Footprint& footprint) {
    constexpr uint32_t most_sweeps = 12;
    footprint.count = 0;
    if (access.lanes == 0 || try_run(access, footprint))
        return;
    const UnitMask width = access.first_units();
    const unsigned shift = access.unit_bits;
    const Row& offsets = *access.offsets;
    Row units, idle;
    mask_to_flags(idle, ~access.lanes);
    uint32_t lowest = UINT32_MAX, highest = 0;
    for (unsigned lane = 0; lane < wave_size; ++lane) {
        units[lane] = offsets[lane] >> shift | idle[lane];
        lowest = std::min(lowest, units[lane]);
        highest = std::max(highest, units[lane] & ~idle[lane]);
    }
    if (highest / 64 - lowest / 64 < most_sweeps) {
        for (uint32_t chunk = lowest / 64; chunk <= highest / 64; ++chunk)
            add_piece(footprint, chunk, sweep_chunk(units, chunk) * width);
        return;
    }
    for (const unsigned lane : EachLane{access.lanes})
        add_piece(footprint, access.chunk_of(lane), access.units_of(lane));
}

// Whether the lanes are all within the start of memory that is known to be defined. The last chunk is never full.
HWY_INLINE bool is_within_defined(MemoryShadow& memory, const LaneAccess& access) {
    if (access.lanes == 0)
        return true;
    size_t chunk = memory.defined_bytes >> access.unit_bits >> 6;
    while (chunk + 1 < memory.defined.size() && memory.defined[chunk] == ~UnitMask{0})
        ++chunk;
    const auto defined = uint32_t((64 * chunk + std::countr_one(memory.defined[chunk])) << access.unit_bits);
    memory.defined_bytes = defined;
    const Row& offsets = *access.offsets;
    const uint32_t bytes = access.bytes;
    return (lanes_where([&](unsigned lane) HWY_ATTR { return offsets[lane] + bytes > defined; }) & access.lanes) == 0;
}

}
HWY_AFTER_NAMESPACE();

#endif
