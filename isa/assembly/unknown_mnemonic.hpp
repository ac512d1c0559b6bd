#pragma once

#include "isa/target.hpp"

namespace lanewise::assembly {

// Suggests the nearest mnemonic of the generation's machine, or else the other machine if that has this one.
[[noreturn]] void refuse_mnemonic(const Location& where, std::string_view written, Generation generation);

}
