#pragma once

#include "compiler/frontend/translate/translation.hpp"

namespace lanewise::compiler::spirv {

// Where an OpAccessChain leads.
Pointer access_chain(Translation& t, const Instruction& in);

void step_to_member(Translation& t, Pointer& pointer, uint32_t member);

}
