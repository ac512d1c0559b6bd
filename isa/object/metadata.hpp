#pragma once

#include "isa/program.hpp"

// All of a Program but its code, as the JSON text that an object file carries.
namespace lanewise {

std::string write_metadata(const Program& program);

// Fills in `program`, whose code is already there. `file` is blamed if the text is damaged or from a later release.
void read_metadata(std::string_view text, Program& program, const std::string& file);

}
