#pragma once

#include "isa/si/registers.hpp"

#include <span>
#include <string>

// The words of LLVM's assembly language, shared by the printer and the assembler.
namespace lanewise::si {

struct NamedRegisters {
    std::string_view name;
    RegisterRange range;
};

// Everything that does not go by number. Where there are two names, the printer uses the first.
std::span<const NamedRegisters> named_registers();

struct RegisterFile {
    std::string_view prefix;
    Operand first;
    unsigned size;

    constexpr bool holds(Operand operand) const { return operand.code() - first.code() < size; }
};

inline constexpr std::array<RegisterFile, 3> register_files{
    {{"s", sgpr(0), max_sgprs}, {"v", vgpr(0), max_vgprs}, {"ttmp", ttmp0, 12}}};

bool registers_exist(RegisterRange range);

// How many registers assembly shows for an operand. For images, LLVM leaves out the effect of lwe and r128.
unsigned spelt_dwords(const Instruction& instruction, Slot slot);

// s_setreg writes to its immediate, so that stands where a destination would. Any other comes last.
constexpr bool immediate_comes_first(const Profile& profile) {
    return profile.immediate == Immediate::hardware_register && !profile[Slot::dst];
}

// Such as "first source", for messages.
const char* slot_name(Slot slot);

// A word after the operands: a flag such as `glc`, or a number such as `offset:16`.
struct Modifier {
    std::string_view name;
    unsigned max; // 1 for a flag
    bool (*applies)(const OpcodeInfo&);
    unsigned (*get)(const Instruction&);
    void (*set)(Instruction&, unsigned);
};

// In the order that LLVM requires. The output modifiers and MTBUF's format have syntax of their own.
std::span<const Modifier> modifiers();

// The operand that a whole number in assembly becomes: an inline constant if one has its value, or else the literal.
Operand operand_for_integer(int64_t value, Type type);

// Each of these lists is indexed by the value that it names, and has "" for a value without a name.
using Names = std::span<const std::string_view>;

inline constexpr std::array<std::string_view, 3> parameter_names{"p10", "p20", "p0"};
inline constexpr std::array<std::string_view, 4> output_modifier_names{"", "mul:2", "mul:4", "div:2"};
inline constexpr std::string_view channel_names = "xyzw";

Names hardware_register_names();
Names message_names();
Names message_operation_names(unsigned message);
Names data_format_names();
Names number_format_names();

inline constexpr uint8_t default_buffer_format = 1; // what assembly means if it gives none

// Empty for a number that is no target.
std::string export_target_name(unsigned target);

}
