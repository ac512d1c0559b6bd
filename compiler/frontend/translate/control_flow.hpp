#pragma once

#include "compiler/frontend/translate/translation.hpp"

namespace lanewise::compiler::spirv {

// Builds the code of an entry point, with every call inlined. A value may be used outside the block that defines it,
// as in SPIR-V, until close_scopes has run.
void translate_entry_point(Translation& t, Id function);

// Passes each value that is used outside its block through a variable.
void close_scopes(ir::Shader& shader);

}
