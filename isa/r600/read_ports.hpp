#pragma once

#include "isa/r600/instruction.hpp"

// A group reads its GPR sources over three cycles. The register file has a bank for each channel, and a bank can read
// one GPR in a cycle, whichever slots want it. Each instruction's bank swizzle says in which cycle each of its sources
// is read, and the compiler has to find swizzles that never ask a bank for two GPRs at once.
namespace lanewise::r600 {

inline constexpr unsigned read_cycles = 3;

// An instruction with its slot. A source's `selector` need only tell GPRs apart, so virtual ones will do.
struct Issued {
    const AluInstruction* instruction;
    Slot slot;
};

constexpr unsigned swizzle_count(Slot slot) { return slot == Slot::t ? 4 : 6; }

// The cycle in which each source is read.
std::array<uint8_t, 3> read_cycles_of(Slot slot, unsigned swizzle);

// Such as "VEC_120" or "SCL_212".
std::string swizzle_name(Slot slot, unsigned swizzle);

struct PortConflict {
    enum class Kind : uint8_t {
        port_taken,
        too_early,  // the trans slot reads its constants first, one a cycle
        late_queue, // an LDS queue can only be read in cycle 0
    };

    Kind kind;
    unsigned source;
    unsigned cycle;
};

// Which GPR each bank reads in each cycle.
class ReadPorts {
public:
    // Books the instruction's reads. After a conflict, some may have been booked.
    std::optional<PortConflict> book(Issued issued, unsigned swizzle);

    const std::optional<Source>& at(unsigned cycle, unsigned channel) const { return reads_[cycle][channel]; }

private:
    std::array<std::array<std::optional<Source>, channels>, read_cycles> reads_;
};

// A swizzle for each instruction, with which all reads fit. Lower numbers are preferred, and earlier instructions
// first.
using Swizzles = std::array<uint8_t, slot_count>;
std::optional<Swizzles> find_bank_swizzles(std::span<const Issued> group);

}
