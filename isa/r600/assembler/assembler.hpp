#pragma once

#include "isa/text.hpp"

namespace lanewise::r600 {

// Refuses only what cannot be encoded, so a program may break the rules of rules.hpp on purpose.
Program read_assembly(std::string_view text, const std::string& file, const Target& target);

}
