#pragma once

#include "compiler/frontend/frontend.hpp"

namespace lanewise::compiler {

// Adds what glslang leaves out of its SPIR-V, from preprocessed GLSL that it has accepted.
void note_declarations(std::string_view code, SpirvModule& module);

}
