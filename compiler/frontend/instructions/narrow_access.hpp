#pragma once

#include "compiler/frontend/translate/translation.hpp"

// Loads and stores of values with 8- or 16-bit parts, in buffers and shared memory.
namespace lanewise::compiler::spirv {

Scalars load_narrow(Translation& t, const Pointer& pointer);
void store_narrow(Translation& t, const Pointer& pointer, const Scalars& scalars);

}
