// A timed run of the optimised code, with all that the debugger shows of it. Nothing changes it once it is made.

#pragma once

#include "driver/debugger/view/painting.hpp"
#include "driver/timing/timing_report.hpp"
#include "simulator/timing/trace.hpp"

namespace lanewise::debugger {

using sim::timing::Activity;
using sim::timing::Cycle;
using sim::timing::WaveTrace;

// Where one program's cycles go.
struct Heat {
    std::vector<sim::timing::InstructionCounters> instructions; // as Code::instructions
    std::vector<sim::timing::InstructionCounters> lines;        // as Code::lines
    const driver::ShaderTiming* shader = nullptr;
    uint64_t cycles = 0; // of all its waves
    uint64_t hottest_instruction = 0;
    uint64_t hottest_line = 0;
};

// A load or store that has yet to return.
struct Flight {
    uint64_t step = 0;
    uint32_t address = 0; // of its instruction
    si::Counter counter = si::Counter::vm;
    unsigned amount = 1;
    Cycle issued = 0;
    Cycle done = 0;
};

class Profile {
public:
    static constexpr size_t default_budget = size_t{256} << 20;
    static constexpr size_t overview_bins = 512;

    // One of a SIMD's places for a wave, and all the waves that have it.
    struct Track {
        unsigned unit = 0;
        unsigned simd = 0;
        std::vector<const WaveTrace*> waves;
        Cycle busy = 0; // the cycles in which it has one

        const WaveTrace* at(Cycle cycle) const;
    };
    struct Colours {
        sim::timing::Per<Activity, Rgba> activities;
        Rgba idle = 0;
    };

    // Throws an InputError if the run does not finish, or Interrupted.
    Profile(const std::string& path, OpenOptions options, Control& control, size_t budget = default_budget);
    Profile(const Profile&) = delete;
    Profile& operator=(const Profile&) = delete;

    // Null for other code than that which was timed.
    std::shared_ptr<const Heat> heat_of(const Code& code) const;
    const WaveTrace* wave_of(uint64_t group, uint32_t wave) const; // null if the trace was full by then
    uint32_t address_at(const WaveTrace& wave, uint64_t step) const;
    std::vector<Flight> in_flight(const WaveTrace& wave, Cycle cycle, uint64_t step) const; // oldest first

    // Each column gets the mean colour of what the track does in its cycles, going by `samples` stretches at most.
    static void paint(const Track& track, double first_cycle, double cycles_in_column, unsigned samples,
                      const Colours& colours, std::span<Rgba> columns);

    driver::TimingReport report;
    Cycle cycles = 0;
    Cycle traced_cycles = 0;                                 // fewer if the trace passed its budget
    std::vector<Track> tracks;                               // by unit, and then by SIMD
    std::vector<sim::timing::Per<Activity, float>> overview; // how many waves do what, through the traced cycles
    FrameValues costs;

private:
    struct Shader {
        std::vector<uint32_t> code;
        std::vector<uint32_t> following; // by position
    };

    void find_tracks();
    void sum_up();
    void take_costs();

    sim::timing::Trace trace_;
    std::vector<Shader> shaders_; // as the report's
};

// Such as "waits for memory".
std::string_view describe(Activity activity);

}
