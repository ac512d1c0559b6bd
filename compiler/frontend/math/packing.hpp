#pragma once

#include "compiler/frontend/math/real.hpp"

// GLSL's pack and unpack functions. The components of a vector are the fields of one word, the first lowest.
namespace lanewise::compiler::spirv {

enum class FieldFormat : uint8_t { unorm, snorm, half };

Reals pack(const Reals& components, FieldFormat format);
Reals unpack(Real word, FieldFormat format, uint32_t width);

}
