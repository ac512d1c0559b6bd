#pragma once

#include "isa/program.hpp"

#include <span>

namespace lanewise::r600 {

// A fetch shader loads a vertex's inputs into GPRs. It is a program of its own, so that one vertex shader can serve for
// many layouts of vertices, and CALL_FS calls it.
//
// This gives one program that does the work of the two. SEMFETCH loads `semantics[n]` into R(n + 1); with no
// `semantics`, semantic n goes there.
Program with_fetch_shader(const Program& vertex_shader, const Program& fetch_shader,
                          std::span<const uint8_t> semantics);

}
