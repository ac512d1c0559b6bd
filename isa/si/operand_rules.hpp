#pragma once

#include "isa/si/instruction.hpp"

#include <string>

namespace lanewise::si {

struct BrokenRule {
    std::string message;
    std::optional<Slot> slot; // the operand at fault, if it is one
};

// Checks register classes, alignment, literals, modifiers, field ranges and the constant bus.
std::optional<BrokenRule> find_broken_hardware_rule(const Instruction& instruction);

// The hardware applies neg and abs to the sign bit of any source, although the manual allows them only on floats.
std::optional<Slot> find_modified_integer_source(const Instruction& instruction);

// The rules for assembly and compiled code: the hardware's, and no modifier on an integer source. `-v1` reads as
// integer negation, which it is not.
std::optional<BrokenRule> broken_operand_rule(const Instruction& instruction);

}
