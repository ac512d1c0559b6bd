#pragma once

#include "isa/si/registers.hpp"
#include "isa/text.hpp"

namespace lanewise::si {

// The syntax is LLVM's.
Program read_assembly(std::string_view text, const std::string& file, const Target& target);

// Reads a name such as "s[0:3]", "v1" or "exec".
std::optional<RegisterRange> parse_registers(std::string_view name);

}
