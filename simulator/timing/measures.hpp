#pragma once

#include "isa/program.hpp"
#include "simulator/timing/chip.hpp"

#include <vector>

// What timing finds out.
namespace lanewise::sim::timing {

// A number for each value of an enum, whose last is `count`.
template <class Key, class Number = uint64_t>
struct Per : std::array<Number, size_t(Key::count)> {
    Number& operator[](Key key) { return this->data()[size_t(key)]; }
    Number operator[](Key key) const { return this->data()[size_t(key)]; }

    Per& operator+=(const Per& other) {
        for (size_t i = 0; i < this->size(); ++i)
            this->data()[i] += other.data()[i];
        return *this;
    }

    Number sum() const {
        Number total = 0;
        for (const Number each : *this)
            total += each;
        return total;
    }
};

// Each cycle of each wave goes to exactly one of these.
enum class Activity : uint8_t {
    issue,
    // The wave is ready, but other waves have the unit that it needs.
    alu_busy,
    scalar_busy,
    memory_busy,
    lds_busy,
    export_busy,
    // The wave holds itself up.
    branch,
    hazard,
    clause_switch,
    instruction_fetch,
    memory_wait,
    constant_wait,
    lds_wait,
    export_wait,
    barrier,
    count,
};

inline constexpr std::array<std::string_view, size_t(Activity::count)> activity_names{
    "issue",         "alu_busy",          "scalar_busy", "memory_busy",   "lds_busy", "export_busy", "branch", "hazard",
    "clause_switch", "instruction_fetch", "memory_wait", "constant_wait", "lds_wait", "export_wait", "barrier"};

// The parts of the chip that can set the pace.
enum class Resource : uint8_t {
    alu,
    scalar,
    lds,
    texture,
    scalar_cache,
    l2,
    dram,
    busiest_channel,
    exports,
    render,
    launch,
    count,
};

enum class Event : uint8_t {
    cycles,
    waves,
    wave_cycles, // from each wave's launch to its end
    groups,      // R600's, and how many of their slots held work
    slots,
    lds_cycles, // and how many of those bank conflicts added
    conflict_cycles,
    instruction_lookups,
    instruction_misses,
    constant_lookups,
    constant_misses,
    l1_lookups,
    l1_misses,
    l2_lookups,
    l2_misses,
    dram_reads, // lines
    dram_writes,
    count,
};

struct Counters {
    Per<Event> events{};
    Per<Resource, double> busy{}; // cycles, averaged over all of a kind on the chip
};

struct InstructionCounters {
    Per<Activity> cycles{};
    uint64_t executions = 0;
    uint64_t conflict_cycles = 0;
    uint64_t lines = 0;         // cache lines that it accessed
    uint64_t scratch_lines = 0; // those of them that are in scratch memory

    InstructionCounters& operator+=(const InstructionCounters& other) {
        cycles += other.cycles;
        executions += other.executions;
        conflict_cycles += other.conflict_cycles;
        lines += other.lines;
        scratch_lines += other.scratch_lines;
        return *this;
    }
};

// How many of a program's waves a compute unit can hold.
struct Occupancy {
    enum class Limit : uint8_t { wave_slots, workgroups, vgprs, sgprs, gprs, stack, lds };

    uint32_t waves = 0; // as far as slots and registers go
    uint32_t groups = 0;
    double waves_per_simd = 0; // with all limits, in whole workgroups
    Limit limit = Limit::wave_slots;
    uint32_t demand = 0; // how much the program takes of what limits it
};

inline constexpr std::array<std::string_view, 7> limit_names{"wave_slots", "workgroups", "vgprs", "sgprs",
                                                             "gprs",       "stack",      "lds"};

// A stretch of one wave's life: all of it, or a wait.
struct Span {
    Cycle start = 0;
    Cycle end = 0;
    Extent workgroup{};
    uint32_t position = 0; // of the instruction that waits
    uint32_t shader = 0;   // among Timer::shaders()
    uint16_t unit = 0;
    uint8_t slot = 0;                    // on SI, its remainder by four is the SIMD
    uint8_t wave = 0;                    // within the workgroup
    Activity activity = Activity::issue; // for the whole life
};

inline constexpr size_t most_spans = 1'000'000;

// The cycles for which pixel waves kept the ALU and the texture unit busy, shared among their pixels.
struct PixelCosts {
    uint32_t width = 0;
    uint32_t height = 0;
    bool is_bottom_up = false;
    std::vector<float> cycles; // row by row
};

}
