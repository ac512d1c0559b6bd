#pragma once

#include "driver/debugger/replay/timeline.hpp"

namespace lanewise::debugger {

// Which instruction a wave executes at each step, and with which lanes: both before the present and after it.
struct WaveHistory {
    struct Sample {
        uint32_t instruction = 0; // an index into Code::instructions
        LaneMask exec = 0;
    };

    uint64_t first_step = 0;
    std::vector<Sample> samples;
    bool reaches_end = false;

    uint64_t end_step() const { return first_step + samples.size(); }
    const Sample* at(uint64_t step) const {
        return step - first_step < samples.size() ? &samples[step - first_step] : nullptr;
    }
};

// That of every wave of a workgroup, for a stretch around one time.
class History {
public:
    // Moves the timeline.
    History(Timeline& timeline, Time centre);

    bool suits(Time time) const;
    const WaveHistory& of(uint32_t wave) const { return waves_[wave]; }

private:
    Time centre_;
    bool is_whole_ = false;
    std::vector<WaveHistory> waves_;
};

}
