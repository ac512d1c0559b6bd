#pragma once

#include "isa/object/kernel.hpp"

#include <map>

namespace lanewise::driver {

// By kernel, from the LLVM IR that clang prints with -cl-kernel-arg-info. Offsets count from the first argument.
std::map<std::string, object::Signature> read_signatures(std::string_view ir, const Target& target);

}
