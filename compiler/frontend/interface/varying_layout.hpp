#pragma once

#include "compiler/frontend/translate/translation.hpp"

namespace lanewise::compiler::spirv {

// A part of an input or output variable: a built-in, or else a scalar or vector within one location.
struct VaryingPart {
    Varying varying;
    std::optional<spv::BuiltIn> built_in;
    uint32_t component = 0;    // its first in the location
    uint32_t first_scalar = 0; // its first in the variable
    uint32_t scalars = 0;
    ScalarType held = ScalarType::f32; // in the variable. A narrow type is widened to pass between stages
};

std::vector<VaryingPart> lay_out_varying(const Translation& t, const Instruction& variable);

}
