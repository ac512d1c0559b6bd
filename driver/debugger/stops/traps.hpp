#pragma once

#include "driver/debugger/code/code.hpp"
#include "driver/debugger/replay/time.hpp"

#include <variant>

// What stops a run.
namespace lanewise::debugger {

struct AtLine {
    std::string path;
    uint32_t line = 0; // one with no code stands for the next that has some

    bool operator==(const AtLine&) const = default;
};

struct AtInstruction {
    const Code* code = nullptr;
    uint32_t address = 0;

    bool operator==(const AtInstruction&) const = default;
};

// A register or variable is watched in one wave, LDS in one workgroup, and memory everywhere.
struct OnChange {
    Place place;
    std::string name;
    ValueType type = ValueType::bits;
    LaneMask lanes = all_lanes;
    uint64_t group = 0;
    uint32_t wave = 0;

    bool operator==(const OnChange&) const = default;
};

using TrapSite = std::variant<AtLine, AtInstruction, OnChange>;

// A breakpoint or a watchpoint.
struct Trap {
    TrapSite site;
    std::string condition;    // see Condition. It has to hold in an active lane
    uint32_t first_visit = 1; // each wave passes a breakpoint until it comes for this time
    bool is_enabled = true;
};

struct Traps {
    std::vector<Trap> list;
    bool at_findings = true;
    bool at_nans = false;

    const Trap* find(const TrapSite& site) const;
};

// Such as "loop.comp:12".
std::string describe(const TrapSite& site);

// An instruction's line, or its address if it has none.
TrapSite site_of(const Code& code, const Instruction& instruction);

}
