#pragma once

#include "isa/assembly/reader.hpp"
#include "isa/si/profiles.hpp"

// Reads the numbers that assembly spells in a notation of their own.
namespace lanewise::si {

// A label, hwreg(...), sendmsg(...), the counters of s_waitcnt, or a plain number.
uint16_t read_immediate(assembly::Reader& in, Immediate kind);

// What follows `swizzle` in the offset of ds_swizzle_b32.
uint16_t read_swizzle(assembly::Reader& in);

// What follows `format:` in a typed buffer instruction.
uint8_t read_buffer_format(assembly::Reader& in);

}
