#pragma once

#include <string>
#include <string_view>

namespace lanewise::driver {

// Takes a whole program as LLVM IR text, and leaves only its kernels visible, or only `kernel` if that is not empty.
// Functions that those cannot reach are removed. A module with no such kernel is returned unchanged.
std::string internalize_functions(std::string_view ir, std::string_view kernel = {});

}
