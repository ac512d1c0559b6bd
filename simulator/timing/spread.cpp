#include "simulator/timing/spread.hpp"

#include "simulator/lanes/per_path.hpp"
#include "simulator/timing/chip.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simulator/timing/spread.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which includes this file again for each path.
#include "simulator/lanes/rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lanewise::sim::timing::HWY_NAMESPACE {
namespace {

using namespace sim::HWY_NAMESPACE;

// For looking at each lane's neighbours.
struct PaddedRow {
    static constexpr unsigned margin = 16;

    alignas(64) uint32_t values[margin + wave_size];

    HWY_INLINE explicit PaddedRow(const Row& row) {
        for (unsigned i = 0; i < margin; ++i)
            values[i] = 0;
        for (size_t lane = 0; lane < wave_size; ++lane)
            values[margin + lane] = row[lane];
    }

    HWY_INLINE uint32_t before(size_t lane, size_t distance) const { return (values + margin - distance)[lane]; }
};

// No two active lanes of a quad may be further apart than its first and last could be.
HWY_INLINE bool quads_are_compact(const PaddedRow& offsets, LaneMask lanes, unsigned bytes) {
    constexpr LaneMask first_of_quads = 0x1111'1111'1111'1111;
    LaneMask apart = 0;
    for (unsigned distance = 1; distance < 4; ++distance) {
        const LaneMask pairs = lanes & lanes << distance & first_of_quads * (0xf << distance & 0xf);
        apart |= pairs & lanes_where([&](unsigned lane) HWY_ATTR {
                     const uint32_t own = offsets.before(lane, 0), other = offsets.before(lane, distance);
                     return std::max(own, other) - std::min(own, other) > 3 * bytes;
                 });
    }
    return apart == 0;
}

HWY_FLATTEN LineSpread over_lines(const Row& given, uint32_t skew, LaneMask lanes, unsigned bytes) {
    if (lanes == all_lanes && given[wave_size - 1] - uint64_t{given[0]} == bytes * (wave_size - 1) &&
        lanes_where([&](unsigned lane) HWY_ATTR { return given[lane] != given[0] + bytes * lane; }) == 0)
        return {1, true, bytes * wave_size};
    const PaddedRow offsets(given);
    const LaneMask moved = lanes_where([&](unsigned lane) HWY_ATTR {
        const uint32_t own = offsets.before(lane, 0) + skew, other = offsets.before(lane, 1) + skew;
        const uint32_t wrapped = (offsets.before(lane, 0) ^ offsets.before(lane, 1)) & 1U << 31;
        return ((own ^ other) | ((own + bytes - 1) ^ (other + bytes - 1)) | wrapped) >= line_bytes;
    });
    return {lanes & (moved | ~(lanes << 1)), quads_are_compact(offsets, lanes, bytes), bytes};
}

HWY_FLATTEN bool keep_distances(Row& distances, const Row& addresses, uint32_t origin, LaneMask lanes) {
    Row now;
    for (unsigned lane = 0; lane < wave_size; ++lane)
        now[lane] = addresses[lane] - origin;
    const LaneMask changed = lanes_where([&](unsigned lane) HWY_ATTR { return now[lane] != distances[lane]; });
    copy_row(distances, now);
    return (changed & lanes) == 0;
}

}
}
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lanewise::sim::timing {

Spreads spreads_on(VectorPath path) {
    return {LANEWISE_ON_PATH(path, over_lines), LANEWISE_ON_PATH(path, keep_distances)};
}

}
#endif
