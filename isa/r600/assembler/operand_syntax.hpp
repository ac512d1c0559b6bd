#pragma once

#include "isa/assembly/reader.hpp"
#include "isa/r600/syntax.hpp"

// Reads the operands of R600 assembly.
namespace lanewise::r600 {

// A name with a number and channels, such as R3.x, R[AR+3].xy, CB1[20].w or PV.z.
struct Reference {
    std::string name; // the letters before any number, in lower case
    std::optional<unsigned> number;
    std::optional<unsigned> subscript;
    bool relative = false;
    std::string channels;
    Location where;

    unsigned gpr() const;    // fails if it is none
    uint8_t channel() const; // fails unless it has exactly one
    uint8_t channel_mask() const;
    Swizzle swizzle(unsigned count, uint8_t padding) const;
};

Reference read_reference(assembly::Reader& in);

// Takes a name such as RAT3, and returns its number.
std::optional<unsigned> accept_numbered(assembly::Reader& in, std::string_view prefix, unsigned max);

// What the instructions of a group share, and may add to.
struct GroupContext {
    std::array<std::optional<uint32_t>, max_literals> literals;
    Locks locks;
};

// `type` is the source's letter in its opcode's signature.
Source read_source(assembly::Reader& in, char type, GroupContext& context);

// What follows `KC0:`, such as CB1[16:47].
KcacheLock read_lock(assembly::Reader& in);

}
