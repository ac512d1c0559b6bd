#pragma once

#include "isa/si/instruction.hpp"

#include <random>
#include <vector>

namespace lanewise::test {

// Legal instructions of one opcode, with operands and modifiers of every kind that it takes.
std::vector<si::Instruction> random_instructions(si::Opcode opcode, size_t count, std::mt19937& random);

std::vector<si::Opcode> all_opcodes();

}
