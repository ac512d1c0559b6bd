#pragma once

#include "compiler/frontend/translate/translation.hpp"

namespace lanewise::compiler::spirv {

// One word of the mask of the lanes whose numbers are less than `lane`.
Value lanes_below(ir::Builder& b, Value lane, uint32_t word);

// How many components a built-in input has, if it is a vector.
uint32_t components_of(spv::BuiltIn which);

// Computes one component of a built-in input, where it is read.
Value read_built_in(Translation& t, spv::BuiltIn which, uint32_t component);

// Rejects a built-in whose components do not have 32 bits, except for a subgroup mask that is one 64-bit integer.
void check_built_in_width(const Translation& t, spv::BuiltIn which, const Type& type);

}
