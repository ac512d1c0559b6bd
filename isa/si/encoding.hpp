#pragma once

#include "isa/encoded_field.hpp"
#include "isa/si/instruction.hpp"

#include <span>
#include <string>
#include <vector>

namespace lanewise::si {

using MachineWords = FixedList<uint32_t, 2>;

// The instruction must break no operand rule.
MachineWords encode(const Instruction& instruction);

unsigned size_in_words(const Instruction& instruction);

// The name of a field that is too narrow for its value, or null.
const char* overflowing_field(const Instruction& instruction);

// Such as "VOP2", and the fields that the instruction uses in that format, from the lowest bit up.
const char* format_name(const Instruction& instruction);
std::vector<EncodedField> fields_of(const Instruction& instruction);

struct Decoded {
    Instruction instruction;
    unsigned words = 1;  // at least 1, and no more than there were
    std::string problem; // why the words are not a legal instruction; empty if they are one
};

// Decodes the first instruction of `words`, which is not empty, and checks its operand rules. Like the hardware, it
// ignores fields that the opcode does not use.
Decoded decode(std::span<const uint32_t> words);

}
