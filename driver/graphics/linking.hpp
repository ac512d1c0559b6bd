#pragma once

#include "driver/graphics/draw.hpp"

// What passes from a draw's vertices to its pixels.
namespace lanewise::driver {

// Gives the draw its attributes, and its vertices their number of parameters. With no vertex shader, it also makes
// the one triangle that covers the viewport.
void link_stages(Draw& draw, const DrawSpec& spec, const Job& job, const Location& where);

// The export_target of a vertex shader's output, such as "pos0", "param3", "gl_Position" or "uv".
uint8_t find_export(const Program& vertex_shader, const Node& name);

}
