#pragma once

#include "isa/r600/syntax.hpp"
#include "isa/text.hpp"

namespace lanewise::r600 {

// Such as "R3.x" or "-|KC0[2].y|". A literal shows as "literal.x".
std::string print(Source source);

// Without its slot and bank swizzle. `literals` are its group's, and `locks` its clause's, with which a constant
// shows by its bank and number.
std::string print(const AluInstruction& instruction, std::span<const uint32_t> literals = {}, const Locks& locks = {});

std::string print(const FetchInstruction& fetch);

// Without its clause. A branch shows `label` if there is one, and otherwise the place that it goes to.
std::string print(const CfInstruction& cf, std::string_view label = {});

// A line for each instruction, with its slot and whatever else the assembler would not work out by itself.
std::vector<std::string> print(const Group& group, const Locks& locks, Generation generation);

std::string listing_of(const Program& program, const ListingOptions& options);

}
