#pragma once

#include "isa/program.hpp"

namespace lanewise {

// A relocatable AMDGPU ELF object that holds the whole of the program.
std::string write_object(const Program& program);

// Reads one of those, or one of LLVM's. `file` is blamed in the InputError for anything else.
Program read_object(std::string_view bytes, const std::string& file);

}
