#pragma once

#include "compiler/frontend/spirv/module.hpp"

namespace lanewise::compiler::spirv {

// Throws an InputError for the first decoration that is neither implemented nor known to have no effect on results.
void check_decorations(const Module& module);

}
