#pragma once

#include "simulator/timing/memory_system.hpp"
#include "simulator/timing/trace.hpp"

#include <memory>

// What the two machines' timing has in common: the clock, the dispatcher, barriers, the render back ends, and the
// account of each wave's cycles.
namespace lanewise::sim::timing {

// What outlasts a dispatch.
struct Surroundings {
    explicit Surroundings(const Chip& chip) : memory(chip) {}

    MemorySystem memory;
    Cycle now = 0; // all cycles before it are done
    bool keeps_spans = false;
    uint32_t shader = 0; // for those
    std::vector<Span> spans;
    PixelCosts pixel_costs; // only kept up if it has a size
    Trace* trace = nullptr;
};

class Model {
public:
    virtual ~Model() = default;

    // The dispatcher holds one workgroup. Time stands still while it wants the next, until it gets it or is closed.
    bool wants_group() const { return !queued_ && !is_closed_; }
    void submit(std::unique_ptr<GroupRecording> recording);
    std::unique_ptr<GroupRecording> take_spent(); // the recording of a workgroup that has ended, or null
    void close() { is_closed_ = true; }
    size_t recorded_bytes() const { return recorded_bytes_; }

    // Does the cycles before `limit`, skipping those in which nothing happens.
    void run_until(Cycle limit);
    Cycle next_event() const;
    bool is_done() const { return is_closed_ && !queued_ && resident_waves_ == 0; }

    // Once it is done, this lets the last writes reach memory and completes the counters.
    void finish();

    Surroundings around;
    Occupancy occupancy;
    Counters counters;
    std::vector<InstructionCounters> instructions; // by position

protected:
    // A wave's place in its recording, and how far its time is accounted for. That is when it can next issue.
    struct TimedWave {
        Cycle ready = 0;

        uint64_t steps = 0;
        const Run* next_run = nullptr; // these point into a recording, which never changes
        const Run* end_of_runs = nullptr;
        uint32_t position = 0;
        uint32_t left_in_run = 0; // this instruction included
        uint32_t work = 0;        // cycles of the ALU and the texture unit
        uint32_t index = 0;       // in `waves_`
        uint32_t group = 0;
        uint16_t unit = 0;
        uint8_t slot = 0;
        uint8_t number = 0; // within the workgroup
        bool is_resident = false;
        bool is_at_barrier = false;
        const Footprint* next_footprint = nullptr;
        const Footprint* end_of_footprints = nullptr;
        const Lines* next_lines = nullptr;
        Cycle launched = 0;
        WaveTrace* trace = nullptr;
    };

    struct Reach {
        Footprint footprint;
        LineList lines;
    };

    // One of the things that a wave takes a share of.
    struct Demand {
        Occupancy::Limit limit;
        uint32_t amount;
        uint32_t pool; // of each SIMD
    };

    // Throws an InputError if not even one workgroup fits a compute unit.
    Model(const Chip& chip, const Kernel& kernel, Surroundings surroundings, std::initializer_list<Demand> demands);

    // SIMD n acts in the cycles whose remainder by four is that of n. This returns a time before which it has nothing
    // more to do.
    virtual Cycle step(uint32_t simd, Cycle now) = 0;

    // A wave is about to look at its next instruction, at its launch or after a barrier.
    virtual void admit(TimedWave& wave, bool is_new) = 0;

    // At the end, adds to `counters` what follows from how often each instruction was executed.
    virtual void count_executions() = 0;

    uint32_t simd_of(const TimedWave& wave) const { return wave.unit * simds_per_unit_ + wave.slot % simds_per_unit_; }
    static Cycle rounded(Cycle cycles) { return (cycles + cadence - 1) / cadence * cadence; }

    // Puts a wave's time up to `until`, or rather to its SIMD's next turn, down to an instruction.
    void spend(TimedWave& wave, Activity activity, Cycle until, uint32_t position) {
        if (until > wave.ready)
            charge(wave, activity, rounded(until - wave.ready), position);
    }
    void spend(TimedWave& wave, Activity activity, Cycle until) { spend(wave, activity, until, wave.position); }

    // The same for whole turns, which may be none.
    void charge(TimedWave& wave, Activity activity, Cycle cycles, uint32_t position) {
        if (is_observed_) [[unlikely]]
            tell_observers(wave, activity, cycles, position);
        instructions[position].cycles[activity] += cycles;
        wave.ready += cycles;
    }

    void spend_issuing(TimedWave& wave, Cycle cycles) { spend(wave, Activity::issue, wave.ready + cycles); }

    // Counts the current instruction as issued. Returns false if it was the wave's last.
    bool move_on(TimedWave& wave) { return move_on(wave, following_[wave.position]); }
    bool move_on(TimedWave& wave, uint32_t following) {
        ++instructions[wave.position].executions;
        ++wave.steps;
        if (--wave.left_in_run == 0)
            return take_run(wave);
        wave.position = following;
        return true;
    }

    // The current instruction has started something that raises a counter, by si::Counter, until it is `done`.
    void note_in_flight(const TimedWave& wave, uint8_t counter, Cycle done, uint8_t amount = 1) {
        if (wave.trace) [[unlikely]]
            around.trace->add_operation(*wave.trace, {wave.steps, done, counter, amount});
    }

    Reach reach_of(TimedWave& wave); // of the current instruction. It is empty if no lane reached anything
    void count_lds(const TimedWave& wave, unsigned cycles, unsigned conflict_cycles);
    Cycle export_rows(Port& bus, Cycle now, unsigned cycles, bool is_colour); // returns when they have been read

    // The wave has issued the barrier at `position` and moved on. The last one to arrive has all admitted again.
    void wait_at_barrier(TimedWave& wave, uint32_t position);
    void retire(TimedWave& wave);

    void tell_observers(const TimedWave& wave, Activity activity, Cycle cycles, uint32_t position);

    Chip chip_;
    const bool is_observed_;       // by spans or a trace
    std::vector<TimedWave> waves_; // by unit, and then by slot

private:
    struct Group {
        std::unique_ptr<GroupRecording> recording;
        uint32_t living = 0;
        uint32_t waiting = 0;
        uint32_t barrier = 0; // its position
    };

    struct Unit {
        uint32_t waves = 0;
        uint32_t groups = 0;
        uint32_t next_simd = 0;
        std::array<uint32_t, 4> waves_by_simd{};
    };

    static bool take_run(TimedWave& wave) {
        if (wave.next_run == wave.end_of_runs)
            return false;
        wave.position = wave.next_run->position;
        wave.left_in_run = wave.next_run++->count;
        return true;
    }

    void find_occupancy(const Kernel& kernel, std::initializer_list<Demand> demands);
    void step_simds(Cycle now);
    void wake(const TimedWave& wave);
    void try_launch(Cycle now);
    void launch_wave(uint32_t unit, uint32_t group, uint32_t number, Cycle now);
    double launch_cycles(const GroupRecording& recording) const;
    void pass_barrier(uint32_t group, uint32_t unit, Cycle when);
    void render(const PixelWork& pixels, uint32_t work);
    void add_span(const TimedWave& wave, Activity activity, Cycle start, Cycle end, uint32_t position);

    Stage stage_;
    uint32_t simds_per_unit_;
    uint64_t scratch_lines_;          // of a workgroup
    std::vector<uint32_t> following_; // by position
    Cycle start_;

    std::array<std::vector<Cycle>, cadence> wakes_; // by a SIMD's remainder, and then its quotient
    std::array<Cycle, cadence> first_wakes_{never, never, never, never};
    Cycle launch_wake_ = never;
    Port dispatcher_;
    Port render_;

    std::unique_ptr<GroupRecording> queued_;
    std::vector<std::unique_ptr<GroupRecording>> spent_;
    bool is_closed_ = false;
    std::vector<Unit> units_;
    std::vector<Group> groups_;
    std::vector<uint32_t> free_groups_;
    uint32_t next_unit_ = 0;
    uint32_t resident_waves_ = 0;
    size_t recorded_bytes_ = 0;
};

std::unique_ptr<Model> make_si_model(const Chip& chip, const Kernel& kernel, Surroundings around);
std::unique_ptr<Model> make_evergreen_model(const Chip& chip, const Kernel& kernel, Surroundings around);

}
