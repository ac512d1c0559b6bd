#pragma once

#include "isa/program.hpp"
#include "isa/si/registers.hpp"

// SI code after register allocation: a flat list of real instructions and labels. Its text form is assembly.
namespace lanewise::si::codegen {

enum class Label : uint32_t {};

struct Entry {
    Instruction instruction;
    std::optional<Label> label;  // if set, this entry is a label and has no instruction
    std::optional<Label> target; // of a branch
    RegisterRange array; // what its encoding does not show: all that a movrel may reach, or an image's whole address
    bool result_read_once = false;
    SourceLine line;
    std::string remark;
    std::optional<DebugInfo::Assignment> assignment;
    std::optional<DebugInfo::Explanation> explanation;

    bool is(Opcode opcode) const { return !label && instruction.opcode == opcode; }
    bool falls_through() const { return label || !info(instruction).has(Flag::stops); }
};

struct Listing {
    std::vector<Entry> entries;
    std::vector<std::string> label_names;
    ProgramHeader header;
};

// Assembly, with each instruction's source line.
std::string print(const Listing& listing);

Program encode(const Listing& listing, const std::vector<std::string>& files);

// Takes hand-written code, so that the last passes can be tried on it.
Listing decode(const Program& program);

}
