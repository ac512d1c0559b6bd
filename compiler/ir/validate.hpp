#pragma once

#include "compiler/ir/ir.hpp"

namespace lanewise::ir {

// Throws a std::logic_error that names the broken rule of ir.hpp and the instruction.
void validate(const Shader& shader);

}
