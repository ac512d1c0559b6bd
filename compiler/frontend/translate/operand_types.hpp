#pragma once

#include "compiler/frontend/translate/translation.hpp"

namespace lanewise::compiler::spirv {

// Refuses an instruction whose types are wrong, if it is of a kind that SPIRV-Tools 2023.1 does not look into.
void check_operand_types(const Translation& t, const Instruction& in);

}
