#pragma once

#include "isa/r600/read_ports.hpp"

// The limits on groups, clauses and the stack. The compiler keeps within them and rules.hpp reports code that does not.
namespace lanewise::r600 {

inline constexpr unsigned max_alu_clause = 128; // instructions and pairs of literals

inline constexpr unsigned max_trans_constants = 2;

// The last four GPRs are shared by all waves, and hold nothing from one clause to the next.
inline constexpr unsigned first_clause_temporary = 124;

// The instruction that loads AR for relative GPRs.
constexpr AluOp address_load(Generation generation) {
    return info(AluOp::mova_gpr_int).exists_on(generation) ? AluOp::mova_gpr_int : AluOp::mova_int;
}

// Slots are not encoded. An instruction takes the vector slot of its destination's channel, unless only the trans slot
// can run it, or that can and an earlier instruction has the vector slot. Two may come out in the same slot.
// Cayman has no trans slot.
FixedList<Issued, slot_count> assign_slots(const Group& group, Generation generation);

// A group has two ports to the constants. Each reads half of one: x and y, or z and w. R600 has four, for a channel
// each.
class ConstantPorts {
public:
    explicit ConstantPorts(Generation generation) : traits_(traits_of(generation)) {}

    // Returns false if no port is left. Any other kind of source needs none.
    bool book(Source source);

private:
    const Traits& traits_;
    FixedList<Source, channels> reads_;
};

// What the control-flow stack holds at some point of a program.
struct StackUse {
    unsigned loops = 0;
    unsigned pushes = 0;

    // A loop takes a whole entry and a push a quarter of one. Each generation needs a little more for itself.
    constexpr unsigned entries(Generation generation) const {
        const unsigned reserve = loops + pushes != 0 ? traits_of(generation).reserve_for_any_use : 0;
        return entries_with(reserve, generation);
    }

    // LLVM leaves out Cayman's reserve, so it is in doubt.
    constexpr unsigned undisputed_entries(Generation generation) const { return entries_with(0, generation); }

private:
    constexpr unsigned entries_with(unsigned reserve, Generation generation) const {
        return loops + (pushes + (pushes != 0 ? traits_of(generation).reserve_for_pushes : 0) + reserve + 3) / 4;
    }
};

}
