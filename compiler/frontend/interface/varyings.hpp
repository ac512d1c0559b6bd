#pragma once

#include "compiler/frontend/translate/translation.hpp"

// A stage's inputs and outputs. Each is held in an ordinary variable, which is filled at the shader's start or exported
// at its end, so that the code may index and pass it like any other.
namespace lanewise::compiler::spirv {

// As against a built-in input that is computed where it is read.
bool is_varying(const Translation& t, const Instruction& variable);

Pointer declare_varying(Translation& t, const Instruction& variable, const Pointer& holder);

// Call when all code is translated.
void export_outputs(Translation& t);

// The value of an input at some distance, in pixels, from the pixel's centre.
Scalars interpolate_at(Translation& t, Pointer input, Value across, Value down);

}
