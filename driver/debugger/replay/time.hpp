#pragma once

#include <compare>
#include <cstdint>

// The debugger runs a job's workgroups one after another, and a workgroup's waves take the turns that they take in any
// run. So all that happens has one order.
namespace lanewise::debugger {

// A point in that order.
struct Time {
    static constexpr uint64_t last = UINT64_MAX; // stands for the last group or tick that there is

    uint64_t group = 0; // counted through all of the job's steps
    uint64_t tick = 0;  // how many instructions its waves have executed between them

    auto operator<=>(const Time&) const = default;
};

// The time at which a wave is about to execute an instruction, or has just ended.
struct Moment {
    uint64_t group = 0;
    uint32_t wave = 0;
    uint64_t step = 0; // how many instructions this wave has executed

    bool operator==(const Moment&) const = default;
};

enum class Direction : uint8_t { backward, forward };

}
