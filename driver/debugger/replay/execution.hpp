#pragma once

#include "driver/debugger/code/code.hpp"
#include "simulator/stepper.hpp"

#include <map>

namespace lanewise::debugger {

// A variable's scalar as the assignments so far have left it. It stays known after its register has gone to other use.
struct TrackedValue {
    LaneValues values{};
    LaneMask known = 0;
    LaneMask undefined = 0;
    LaneMask last_lanes = 0; // these three are of the latest assignment
    uint32_t last_address = 0;
    uint64_t last_step = 0;
};

// The simulator finishes a load at once. This is what the hardware's register would hold until the data arrives.
struct OldValue {
    LaneValues values{};
    LaneMask lanes = 0; // those that the load fills
};

// What the debugger notes about a wave as it runs.
struct WaveNotes {
    std::vector<TrackedValue> variables; // as Code::variables
    std::vector<uint32_t> visits;        // by instruction
    std::vector<uint32_t> line_visits;   // as Code::lines
    uint32_t line = 0;                   // the one that it is in the middle of
    std::map<Place, OldValue> before_loads;
    LaneMask discarded = 0; // as SI code keeps track of, before it tells the hardware
};

class LiveWave final : public WaveReader {
public:
    LiveWave(const sim::Stepper& stepper, uint32_t wave) : stepper_(stepper), wave_(wave) {}

    LaneMask exec() const override { return stepper_.exec(wave_); }
    LaneMask predicate() const override { return stepper_.predicate(wave_); }
    uint32_t read(Place place, unsigned lane) const override;

    std::optional<LaneValues> row(Place place) const; // of a register, if the wave has it
    LaneMask undefined(Place place) const;

private:
    const sim::Stepper& stepper_;
    uint32_t wave_;
};

// One workgroup, watched after every instruction. A copy goes on exactly as the original would.
class Execution {
public:
    Execution(const Code& code, std::unique_ptr<sim::Stepper> started, uint32_t waves);
    Execution(const Execution& other);
    Execution& operator=(const Execution&) = delete;

    // Runs the current wave's next instruction, and returns it.
    const Instruction& step();
    void forget(); // the notes, once the stepper has started another workgroup

    const Code& code() const { return code_; }
    sim::Stepper& stepper() { return *stepper_; }
    const sim::Stepper& stepper() const { return *stepper_; }
    uint32_t wave_count() const { return uint32_t(notes_.size()); }
    const WaveNotes& notes(uint32_t wave) const { return notes_[wave]; }
    LiveWave wave(uint32_t wave) const { return {*stepper_, wave}; }
    const Instruction& next(uint32_t wave) const { return code_.at(stepper_->progress(wave).pc); }
    bool has_ended(uint32_t wave) const { return stepper_->progress(wave).status >= sim::WaveStatus::ended; }
    size_t bytes() const;

    // Whether the wave's next instruction enters a source line, or starts another trip round one.
    bool starts_line(uint32_t wave) const;

    LaneValues row(uint32_t wave, Place place) const;           // of a variable or a register
    WideLaneValues whole_row(uint32_t wave, Place place) const; // the same, with both words of a 64-bit variable
    LaneMask valid_pixels(uint32_t wave) const { return stepper_->valid_pixels(wave) & ~notes_[wave].discarded; }

    // The variable's scalar that an assignment of the next instruction reaches in one lane, if it is in range.
    std::optional<Place> assigned(const DebugInfo::Assignment& assignment, uint32_t wave, unsigned lane) const;

private:
    void keep_old_values(uint32_t wave, const Instruction& load);
    void plan_assignments(uint32_t wave, const Instruction& instruction);
    void finish_assignments(uint32_t wave, const Instruction& instruction);

    struct PlannedWrite {
        DebugInfo::Place value;
        uint64_t scalar;
        LaneMask lanes;
    };

    const Code& code_;
    std::unique_ptr<sim::Stepper> stepper_;
    std::vector<WaveNotes> notes_;
    std::vector<PlannedWrite> planned_; // only within step()
};

}
