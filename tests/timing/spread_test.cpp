#include "simulator/lanes/lanes.hpp"
#include "simulator/timing/chip.hpp"
#include "simulator/timing/spread.hpp"
#include "tests/harness/harness.hpp"

#include <random>
#include <set>

namespace lanewise::sim::timing {
namespace {

std::set<uint64_t> lines_of(const Row& offsets, uint32_t skew, LaneMask lanes, unsigned bytes) {
    std::set<uint64_t> lines;
    for (const unsigned lane : EachLane{lanes}) {
        for (unsigned byte = 0; byte < bytes; ++byte)
            lines.insert((uint64_t{skew} + offsets[lane] + byte) / line_bytes);
    }
    return lines;
}

// Offsets start near zero or near 2^32, where lanes that wrap round are far apart though their low bits agree.
TEST_CASE("the leaders of an access reach all of its cache lines") {
    std::mt19937_64 random(1);
    for (int trial = 0; trial < 400; ++trial) {
        const unsigned bytes = 1U << random() % 5;
        const auto skew = uint32_t(random() % line_bytes), start = uint32_t(random() % 512 - 256);
        const auto step = uint32_t(trial % 2 == 0 ? bytes : random() % 24);
        const LaneMask lanes = trial % 3 == 0 ? random() : all_lanes;
        Row offsets;
        for (unsigned lane = 0; lane < wave_size; ++lane)
            offsets[lane] = start + step * lane;
        for (const VectorPath path : supported_vector_paths()) {
            const LineSpread spread = spreads_on(path).over_lines(offsets, skew, lanes, bytes);
            CAPTURE(trial);
            REQUIRE(lines_of(offsets, skew, spread.leaders, spread.bytes) == lines_of(offsets, skew, lanes, bytes));
        }
    }
}

}
}
