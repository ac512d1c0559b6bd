#pragma once

#include "isa/si/registers.hpp"
#include "isa/text.hpp"

namespace lanewise::si {

// Such as "v[4:7]" or "vcc".
std::string print(RegisterRange registers);

// In LLVM's syntax. If there is a `label`, it stands for a branch's offset, or for the literal.
std::string print(const Instruction& instruction, std::string_view label = {});

std::string listing_of(const Program& stored, const ListingOptions& options);

}
