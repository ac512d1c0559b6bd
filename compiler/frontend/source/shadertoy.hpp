#pragma once

#include "compiler/frontend/frontend.hpp"

namespace lanewise::compiler {

// The file name of the lines that wrap_shadertoy adds.
inline constexpr std::string_view shadertoy_wrapper_name = "(wrapper)";

// Whether it has Shadertoy's mainImage, and neither a version nor a main of its own.
bool is_shadertoy(std::string_view text);

// The GLSL that goes between a #version and such a shader, and that which follows it.
std::string declare_shadertoy_inputs(const ChannelDimensions& channels);
extern const std::string_view shadertoy_main;

// Makes a complete GLSL ES 3.00 shader of the source. A channel with no dimension is 2D.
GlslSource wrap_shadertoy(const GlslSource& source, const ChannelDimensions& channels);

}
