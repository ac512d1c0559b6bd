#pragma once

#include "isa/target.hpp"
#include "support/error.hpp"

#include <string>
#include <vector>

// All that depends on the release of LLVM and libclc. libclc has no library for R600 after release 22.
namespace lanewise::driver {

inline constexpr std::string_view default_clang = "clang-22";
inline constexpr std::string_view libclc_package = "libclc-22";

// clang's options for the target, which come before a job's own. Both triples are Mesa's.
std::vector<std::string> get_target_options(const Target& target);

// The path of the bitcode file with OpenCL C's built-in functions. Throws at `location` if it does not exist.
std::string find_libclc(const Target& target, const Location& location);

}
