#pragma once

#include "simulator/si/listing.hpp"

#include <map>

namespace lanewise::sim::si {

// What is known of one lane's bit in every SGPR pair. Bit n of each member stands for s[2n:2n+1].
struct LaneBits {
    uint64_t ones = 0;
    uint64_t zeros = 0;

    bool is_contradictory() const { return (ones & zeros) != 0; }
    bool operator==(const LaneBits&) const = default;
};

// The bits of one arbitrary lane: those that are known, and those that follow if its bit in a given pair is set.
struct LaneMaskState {
    LaneBits known;
    std::array<LaneBits, 64> implied_by{};

    bool operator==(const LaneMaskState&) const = default;
};

// Proves, without running the code, that an instruction runs in none of the lanes of a pending memory operation. The
// `else` branch of a divergent `if` may reuse the VGPRs that the `then` branch is still loading or storing, and AMD's
// compiler relies on that.
class LaneOverlapAnalysis {
public:
    explicit LaneOverlapAnalysis(const Listing& listing) : listing_(listing) {}

    // Whether some lane may be active at `position` while `operation` is pending in that lane.
    bool may_overlap(const PendingOperation& operation, uint32_t position);

private:
    void compute_issue_states();
    std::vector<bool> find_overlapping_positions(const PendingOperation& operation) const;

    const Listing& listing_;
    std::vector<bool> is_branch_target_;
    std::map<uint32_t, LaneMaskState> issue_states_; // before each instruction that raises a counter
    std::map<std::pair<uint32_t, uint8_t>, std::vector<bool>> overlapping_positions_; // by position and event
};

}
