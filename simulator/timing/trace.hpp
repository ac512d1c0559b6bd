// What every wave did in every cycle, for a debugger to move through in any direction. It takes two bytes for each
// change of activity, which is mostly two for an instruction.

#pragma once

#include "simulator/timing/measures.hpp"
#include "simulator/timing/recorder.hpp"

#include <deque>

namespace lanewise::sim::timing {

// Cycles in which a wave does one thing, having issued `step` instructions before them.
struct Stretch {
    Cycle start = 0;
    Cycle end = 0;
    uint64_t step = 0;
    Activity activity = Activity::issue;

    bool operator==(const Stretch&) const = default;
};

// A load, a store or an export. On R600, only fetches are noted.
struct Operation {
    uint64_t step = 0;
    Cycle done = 0;
    uint8_t counter = 0; // an si::Counter
    uint8_t amount = 1;
};

class WaveTrace {
public:
    struct Seat {
        uint32_t shader = 0; // among Timer::shaders()
        uint16_t unit = 0;
        uint8_t slot = 0; // on SI, its remainder by four is the SIMD
        uint8_t wave = 0; // within the workgroup
    };

    // Goes through the stretches in order. A long one comes in several parts.
    class Cursor {
    public:
        const Stretch& operator*() const { return stretch_; }
        const Stretch* operator->() const { return &stretch_; }
        // Returns false, and stays, at the last.
        bool next() {
            if (entry_ == end_)
                return false;
            const Entry entry = *entry_++;
            stretch_ = {stretch_.end, stretch_.end + Cycle{entry.turns} * cadence, stretch_.step + entry.steps,
                        Activity(entry.activity)};
            return true;
        }

    private:
        friend WaveTrace;
        friend class Trace;

        struct Entry {
            uint16_t activity : 4;
            uint16_t steps : 2; // issued since the entry before
            uint16_t turns : 10;
        };

        const Entry* entry_ = nullptr;
        const Entry* end_ = nullptr;
        Stretch stretch_;
    };

    // Both give the last stretch if the wave does not get so far.
    Cursor at(Cycle cycle) const;
    Cursor at_step(uint64_t step) const; // the first in which it has issued at least so many

    // The whole of what it does in a cycle.
    Stretch stretch_at(Cycle cycle) const;

    Seat seat;
    uint64_t group = 0; // counted through all launches, in their order
    Cycle start = 0;
    Cycle end = 0;
    uint64_t steps = 0;
    bool has_ended = false; // or else the trace was full first
    std::vector<Run> runs;
    std::vector<Operation> operations; // by step

private:
    friend class Trace;

    static constexpr size_t entries_between_marks = 32;

    // Where the entries before it have got to.
    struct Mark {
        Cycle cycle;
        uint64_t step;
    };

    Cursor from_mark(std::vector<Mark>::const_iterator later) const;

    std::vector<Cursor::Entry> entries_;
    std::vector<Mark> marks_;
};

// Once its budget is spent, it takes no more.
class Trace {
public:
    explicit Trace(size_t budget) : room_(int64_t(budget)) {}

    const std::deque<WaveTrace>& waves() const { return waves_; } // by workgroup, and then by number
    bool is_full() const { return room_ < 0; }

    WaveTrace* add_wave(WaveTrace::Seat seat, Cycle start, const std::vector<Run>& runs); // null if it is full
    void add_stretch(WaveTrace& wave, Activity activity, Cycle cycles, uint64_t step);
    void add_operation(WaveTrace& wave, const Operation& operation);
    void end_wave(WaveTrace& wave, uint64_t steps) const;

private:
    std::deque<WaveTrace> waves_;
    int64_t room_;
};

}
