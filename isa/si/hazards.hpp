#pragma once

#include "isa/si/instruction.hpp"

#include <bitset>
#include <span>

// Dependences that the hardware does not check, so that a program has to keep the two instructions apart itself.
namespace lanewise::si {

inline constexpr unsigned max_wait_states = 5;

struct HazardPair;

using ScalarRegisterSet = std::bitset<Operand::scalar_registers>; // by operand code

struct WaitStateRule {
    unsigned number;     // as in docs/southern-islands.md
    unsigned states;     // how many must lie between the two instructions, on every path
    bool disputed;       // the sources disagree on whether gfx6 needs it
    const char* summary; // such as "a scalar load reads an SGPR that a vector instruction wrote"
    bool (*applies)(const HazardPair&);
};

std::span<const WaitStateRule> wait_state_rules();

// The most demanding rule between two instructions, or null. `sgprs` is the wave's allocation, whose top two SGPRs
// are VCC under another name. `superseded` holds the registers that were rewritten between the two.
const WaitStateRule* wait_state_rule(const Instruction& earlier, const Instruction& later, unsigned sgprs = max_sgprs,
                                     const ScalarRegisterSet& superseded = {});

// The registers that a scalar ALU instruction always writes. Later readers no longer depend on earlier writes to them.
ScalarRegisterSet get_superseded_registers(const Instruction& instruction);

// What an instruction counts for when it lies between two others.
constexpr unsigned wait_states_supplied(const Instruction& instruction) {
    return instruction.opcode == Opcode::s_nop ? (instruction.immediate & 7) + 1 : 1;
}

// VCCZ is a cached "VCC is zero", which a scalar load can corrupt when it returns. So it is stale from the issue of a
// scalar load, or a write to half of VCC, until all of VCC is written with no scalar load in flight.
enum class VcczEffect : uint8_t {
    none,
    spoils,
    refreshes, // unless a scalar load is in flight
};

VcczEffect vccz_effect(const Instruction& instruction);
bool branches_on_vccz(const Instruction& instruction);

}
