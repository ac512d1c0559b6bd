#pragma once

#include "driver/debugger/values.hpp"
#include "isa/r600/read_ports.hpp"

// An R600 ALU group, taken apart for people.
namespace lanewise::debugger {

struct GroupDetails {
    struct Slot {
        std::string text;    // empty if the slot is
        std::string swizzle; // such as "VEC_120"
    };

    // The GPR that one channel's bank reads in one cycle, and the slots that get it.
    struct Port {
        std::string gpr;
        std::string slots;
    };

    // A result of the group before, which needs no port.
    struct Forward {
        Place place;
        std::string producer; // that instruction's mnemonic
        std::string slots;
    };

    struct Constant {
        std::string name;
        unsigned bank = 0;
        unsigned dword = 0;
    };

    std::string clause; // its control-flow instruction
    size_t position = 0;
    size_t clause_groups = 0;
    std::vector<Slot> slots; // Cayman has four
    std::array<std::array<Port, r600::channels>, r600::read_cycles> ports;
    std::vector<Forward> forwards;
    std::vector<uint32_t> literals;
    std::vector<std::string> locks;
    std::vector<Constant> constants;
    std::string why_not_fuller; // empty unless our compiler made it
};

// `position` is the clause's place in the code, and `member` the group's in the clause.
GroupDetails describe_group(const r600::Code& code, size_t position, size_t member, Generation generation);

// Where the next group finds the result of this slot.
Place forwarding_place(r600::Slot slot);

}
