#pragma once

#include "compiler/frontend/spirv/module.hpp"

namespace lanewise::compiler::spirv {

// Refuses a module that declares a capability which the translator lacks.
void check_capabilities(const Module& module);

}
