#pragma once

#include "gui/state.hpp"

namespace lanewise::gui {

// An instruction's meaning, its operands' present values and its encoding.
void instruction_tip(const State& state, const Instruction& instruction, size_t part);

}
