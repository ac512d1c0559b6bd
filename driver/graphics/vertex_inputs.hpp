#pragma once

#include "driver/graphics/draw.hpp"

namespace lanewise::driver {

// A buffer for each of a compiled vertex shader's inputs: the one that the draw gives it, or else that of its name.
std::vector<sim::BoundBuffer> bind_vertex_inputs(const ShaderInterface& interface, const DrawSpec& draw,
                                                 Preparation& preparation, const Location& where);

// How many vertices all of them hold, leaving out those that advance with the instance.
std::optional<uint32_t> vertices_in(const ShaderInterface& interface, std::span<const sim::BoundBuffer> inputs);

}
