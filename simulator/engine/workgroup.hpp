#pragma once

#include "simulator/check/shadow.hpp"

// A workgroup in mid-run, on either machine. It is plain data: a copy goes on exactly as the original would, in steps
// of any size. A position is an instruction's index in Translation::entries.
#include <bitset>

namespace lanewise::sim {

// A memory operation that the hardware might not have finished.
struct PendingOperation {
    uint32_t position = 0;
    uint8_t event = 0;     // which of that instruction's; a store has one for its data and one for memory
    uint8_t followers = 0; // later operations that cannot finish before it. A wait for this limit covers it
    LaneMask lanes = 0;

    bool operator==(const PendingOperation&) const = default;
};

struct RecentInstruction {
    uint32_t position = 0;
    uint64_t ended = 0;          // in wait states since the wave's start
    std::bitset<128> superseded; // the scalar registers that have been rewritten since, by operand code

    bool operator==(const RecentInstruction&) const = default;
};

// The simulator finishes every instruction at issue, so this decides no result. The checks keep it and read it.
struct Scoreboard {
    std::vector<PendingOperation> pending; // oldest first
    std::optional<uint32_t> vccz_spoiler;  // the position since which VCCZ cannot be trusted
    std::vector<RecentInstruction> recent; // those still close enough to need wait states after them
    uint64_t extra_wait_states = 0;        // beyond one for each instruction

    bool operator==(const Scoreboard&) const = default;
};

// R600's control-flow stack. A lane that is not active is waiting for a pop or an else, unless it is in one of the two
// masks here, which belong to the innermost loop.
struct ControlStack {
    struct Level {
        enum class Kind : uint8_t { branch, loop, call };

        Kind kind = Kind::branch;
        uint32_t count = 0; // the trips that a loop has left, or the position that a call returns to
        LaneMask lanes = 0; // those that were active when it was pushed

        // What a loop hides of the one around it.
        LaneMask broken = 0;
        LaneMask continued = 0;
        uint32_t loop_index = 0;
        bool is_counted = false;
        bool sets_index = false;

        bool operator==(const Level&) const = default;
    };

    std::vector<Level> levels; // outermost first
    uint32_t loops = 0;        // among them
    LaneMask broken = 0;
    LaneMask continued = 0;

    bool operator==(const ControlStack&) const = default;
};

// All that a wave has handed to one export_target.
struct Export {
    explicit Export(uint8_t to) : target(to) {}

    uint8_t target;
    std::array<LaneMask, 4> lanes{}; // by component
    std::array<Row, 4> values;       // the export that makes this sets them all

    bool operator==(const Export&) const = default;
};

enum class WaveStatus : uint8_t {
    ready,
    at_barrier,
    ended,
    stopped, // by a finding that it cannot go on from
};

struct Wave {
    uint32_t position = 0; // of the next instruction
    WaveStatus status = WaveStatus::ready;
    uint64_t steps = 0;

    // After the registers, both files hold spare places and the program's constants, so that every operand is just a
    // place in one of them.
    std::vector<uint32_t> scalars;
    std::vector<Row> vectors;

    Scoreboard scoreboard;
    ControlStack stack;
    std::vector<Export> exports;
    WaveShadow shadow;

    bool operator==(const Wave&) const = default;
};

enum class GroupStatus : uint8_t { running, finished, stopped };

// A wave yields after this many instructions, so that one which spins on another's result lets that one run.
inline constexpr uint32_t quantum = 16384;

struct Workgroup {
    Extent id{};
    std::vector<Wave> waves;
    std::vector<char> lds;     // these two end with Region::slack, unless empty
    std::vector<char> scratch; // wave after wave
    GroupStatus status = GroupStatus::running;
    uint32_t current = 0; // the wave whose turn it is
    uint32_t quantum_left = quantum;
    GroupShadow shadow;

    // As on the hardware, a barrier does not wait for waves that have ended.
    void pass_turn() {
        quantum_left = quantum;
        if (turn_to_next_ready_wave())
            return;
        for (Wave& wave : waves)
            wave.status = wave.status == WaveStatus::at_barrier ? WaveStatus::ready : wave.status;
        if (!turn_to_next_ready_wave())
            status = GroupStatus::finished;
    }

    bool operator==(const Workgroup&) const = default;

private:
    bool turn_to_next_ready_wave() {
        const auto count = uint32_t(waves.size());
        for (uint32_t tried = 0, next = current; tried < count; ++tried) {
            next = next + 1 == count ? 0 : next + 1;
            if (waves[next].status == WaveStatus::ready) {
                current = next;
                return true;
            }
        }
        return false;
    }
};

}
