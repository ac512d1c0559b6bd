#pragma once

#include "isa/assembly/reader.hpp"

// The directives of LLVM's AMDGPUUsage, which say whose code this is and how to launch its kernels.
namespace lanewise::si {

// Reads the rest of the directive, if the token is one of these.
bool read_kernel_directive(const assembly::Token& name, assembly::Reader& in, assembly::Output& out);

std::vector<std::string_view> kernel_directive_names();

}
