#pragma once

#include "compiler/frontend/translate/translation.hpp"

namespace lanewise::compiler::spirv {

// Defines a constant, giving a specialisation constant the user's value if there is one.
void define_constant(Translation& t, const Instruction& in);

// Refuses values that were given for constants that the shader does not have.
void check_constant_names(const Translation& t);

// Zeros and falses, or with `undefined`, values that nothing may rely on.
Scalars blank_value(Translation& t, const Type& type, bool undefined);

}
