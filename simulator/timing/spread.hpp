#pragma once

#include "simulator/simulator.hpp"

// How one access is spread over cache lines and banks, as far as the host's vector unit can tell.
namespace lanewise::sim::timing {

struct LineSpread {
    LaneMask leaders; // those that may reach a line that the lane before does not
    bool is_compact;  // in each quad the active lanes are consecutive, in any order, or all at one address
    uint32_t bytes;   // that each leader stands for
};

struct Spreads {
    // Each lane has `bytes` at `skew`, which is less than a line, plus its offset.
    LineSpread (*over_lines)(const Row& offsets, uint32_t skew, LaneMask lanes, unsigned bytes);

    // Makes `distances` those of the lanes from `origin`, and returns whether they were that already.
    bool (*keep_distances)(Row& distances, const Row& addresses, uint32_t origin, LaneMask lanes);
};

Spreads spreads_on(VectorPath path);

}
