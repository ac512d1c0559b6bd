#pragma once

#include "isa/r600/instruction.hpp"

// The words of R600 assembly, shared by the printer and the assembler. docs/r600.md describes the language.
namespace lanewise::r600 {

using Names = std::span<const std::string_view>;

// A word after the operands: a flag such as `clamp`, or a value such as `pop:1`. Each is printed only where it differs
// from the instruction's defaults, so a flag that is on by default shows as `nobarrier`.
template <class Instruction>
struct Modifier {
    std::string_view name;
    unsigned max; // 1 for a flag. The encoding may allow less
    unsigned (*get)(const Instruction&);
    void (*set)(Instruction&, unsigned);
    Names values; // names for the first values; "" where there is none
};

std::span<const Modifier<AluInstruction>> modifiers_for(const AluInstruction&);
std::span<const Modifier<FetchInstruction>> modifiers_for(const FetchInstruction&);
std::span<const Modifier<CfInstruction>> modifiers_for(const CfInstruction&);

// What a fetch's modifiers are if none is written: it loads as many plain dwords as its destination asks for.
FetchInstruction with_default_modifiers(const FetchInstruction& fetch);

// How many channels of its source register a fetch picks.
unsigned source_channels(FetchOp op);

inline constexpr std::string_view pick_names = "xyzw01r_";
inline constexpr std::array<std::string_view, 4> export_types{"PIXEL", "POSITION", "PARAMETER", "RESERVED"};
inline constexpr std::array<std::string_view, 4> output_modifier_names{"", "mul:2", "mul:4", "div:2"};

struct NamedSelector {
    std::string_view name;
    uint16_t selector;
};

// Those that are neither registers, constants nor literals.
std::span<const NamedSelector> named_selectors();

// The source that a number in assembly becomes if it needs no literal. `type` is a letter of a signature.
std::optional<Source> source_for_number(uint32_t bits, char type);

using Locks = std::array<KcacheLock, kcache_sets>;

constexpr unsigned locked_constants(KcacheLock lock) {
    return lock.mode == KcacheLock::Mode::none       ? 0
           : lock.mode == KcacheLock::Mode::one_line ? kcache_line
                                                     : kcache_set_size;
}

// The source that reads a bank's constant through the first set that locks it.
std::optional<Source> source_for_constant(const Locks& locks, unsigned bank, unsigned index);

}
