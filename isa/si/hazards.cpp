#include "isa/si/hazards.hpp"

#include "isa/si/registers.hpp"

#include <algorithm>

// The rules come from AMD's Sea Islands ISA manual (section 4.5), LLVM's hazard recogniser and Mesa's ACO.
namespace lanewise::si {

struct HazardPair {
    const Instruction& first;
    const Instruction& second;
    unsigned sgprs;
    const ScalarRegisterSet& superseded;
    RegisterList written = registers_written(first);

    bool first_is_valu() const { return is_vector_alu(info(first).format); }
    bool first_is_salu() const { return is_scalar_alu(info(first).format); }
    bool writes(RegisterRange range) const {
        for (unsigned i = 0; i < range.count; ++i) {
            const Operand operand = range.first + i;
            if (overlaps(written, RegisterRange{operand, 1}) &&
                !(operand.is_scalar_register() && superseded[operand.code()]))
                return true;
        }
        return false;
    }
    bool feeds(Slot slot) const { return writes(registers_in(second, slot)); }
    bool second_is(Opcode a, Opcode b) const { return second.opcode == a || second.opcode == b; }
};

namespace {

using enum Opcode;

constexpr unsigned vskip_bit = 28; // of MODE
constexpr RegisterRange all_of_vcc{vcc, 2};

bool is_setreg(const Instruction& instruction) {
    return instruction.opcode == s_setreg_b32 || instruction.opcode == s_setreg_imm32_b32;
}

HardwareField field(const Instruction& instruction) { return HardwareField::decode(instruction.immediate); }

bool getreg_after_setreg(const HazardPair& pair) {
    return is_setreg(pair.first) && pair.second.opcode == s_getreg_b32 && field(pair.first).id == field(pair.second).id;
}

bool setreg_after_setreg(const HazardPair& pair) {
    return is_setreg(pair.first) && is_setreg(pair.second) && field(pair.first).id == field(pair.second).id;
}

bool getreg_after_setvskip(const HazardPair& pair) {
    return pair.first.opcode == s_setvskip && pair.second.opcode == s_getreg_b32 &&
           field(pair.second).id == HardwareField::mode;
}

bool vector_after_vskip_write(const HazardPair& pair) {
    const HardwareField set = field(pair.first);
    return is_setreg(pair.first) && set.id == HardwareField::mode && set.first_bit <= vskip_bit &&
           vskip_bit < set.first_bit + set.bits && is_vector(info(pair.second).format);
}

bool zero_flag_as_data(const HazardPair& pair) {
    const auto reads = [&](Operand flag) { return std::ranges::contains(pair.second.src, flag); };
    return pair.first_is_valu() && is_vector_alu(info(pair.second).format) &&
           ((reads(vccz) && pair.writes(all_of_vcc)) || (reads(execz) && pair.writes({exec, 2})));
}

bool lane_select_from_valu(const HazardPair& pair) {
    return pair.first_is_valu() && pair.second_is(v_readlane_b32, v_writelane_b32) && pair.feeds(Slot::src1);
}

bool div_fmas_after_vcc_write(const HazardPair& pair) {
    return pair.first_is_valu() && pair.second_is(v_div_fmas_f32, v_div_fmas_f64) && pair.writes(all_of_vcc);
}

bool branch_after_vcc_alias(const HazardPair& pair) {
    return pair.first_is_salu() && branches_on_vccz(pair.second) && pair.sgprs >= 2 &&
           pair.writes({sgpr(pair.sgprs - 2), 2});
}

bool scalar_load_after_valu(const HazardPair& pair) {
    return pair.first_is_valu() && info(pair.second).format == Format::smrd &&
           std::ranges::any_of(registers_read(pair.second), [&](RegisterRange range) { return pair.writes(range); });
}

bool descriptor_from_salu(const HazardPair& pair) {
    return pair.first_is_salu() && info(pair.second).format == Format::smrd && pair.feeds(Slot::resource);
}

bool lane_read_after_interpolation(const HazardPair& pair) {
    return info(pair.first).format == Format::vintrp && pair.second_is(v_readlane_b32, v_readfirstlane_b32) &&
           pair.feeds(Slot::src0);
}

bool vector_memory_after_valu(const HazardPair& pair) {
    return pair.first_is_valu() && is_vector_memory(info(pair.second).format) &&
           (pair.feeds(Slot::resource) || pair.feeds(Slot::sampler) || pair.feeds(Slot::soffset));
}

bool message_after_m0_write(const HazardPair& pair) {
    return pair.first_is_salu() && pair.writes({m0, 1}) &&
           (pair.second.gds || pair.second_is(s_sendmsg, s_sendmsghalt) || pair.second.opcode == s_ttracedata);
}

bool overwrite_after_wide_store(const HazardPair& pair) {
    if (!is_vector_memory(info(pair.first).format) || pair.first.soffset.is_scalar_register())
        return false;
    const RegisterRange data = registers_in(pair.first, Slot::data);
    return data.count > 2 && overlaps(registers_written(pair.second), data);
}

// Most pairs are of these kinds, which no rule is about.
bool is_ordinary_pair(const Instruction& first, const Instruction& second) {
    const Format earlier = info(first).format, later = info(second).format;
    if (is_setreg(first) || first.opcode == s_setvskip)
        return false;
    if (is_vector_memory(earlier))
        return first.data.is_none();
    if (is_scalar_alu(earlier))
        return later != Format::smrd && later != Format::sopp && !second.gds;
    if (!is_vector_alu(later))
        return later != Format::smrd && !is_vector_memory(later);
    const Opcode opcode = second.opcode;
    return opcode != v_readlane_b32 && opcode != v_readfirstlane_b32 && opcode != v_writelane_b32 &&
           opcode != v_div_fmas_f32 && opcode != v_div_fmas_f64 &&
           std::ranges::none_of(second.src, [](Operand each) { return each == vccz || each == execz; });
}

constexpr std::array<WaitStateRule, 14> rules{{
    {1, 2, false, "s_getreg reads a hardware register that s_setreg wrote", getreg_after_setreg},
    {2, 1, false, "s_setreg writes a hardware register that s_setreg wrote", setreg_after_setreg},
    {3, 2, false, "s_getreg reads MODE after s_setvskip", getreg_after_setvskip},
    {4, 2, false, "a vector instruction follows a write to MODE's vskip bit", vector_after_vskip_write},
    {5, 5, false, "a vector instruction reads VCCZ or EXECZ after another wrote that mask", zero_flag_as_data},
    {6, 4, false, "a lane is selected by an SGPR that a vector instruction wrote", lane_select_from_valu},
    {7, 4, false, "v_div_fmas reads a VCC that a vector instruction wrote", div_fmas_after_vcc_write},
    {8, 1, false, "a branch tests VCCZ after VCC was written by its SGPR number", branch_after_vcc_alias},
    {9, 4, false, "a scalar load reads an SGPR that a vector instruction wrote", scalar_load_after_valu},
    {10, 4, false, "s_buffer_load reads a descriptor that a scalar instruction wrote", descriptor_from_salu},
    {11, 1, false, "a lane is read from a VGPR that v_interp wrote", lane_read_after_interpolation},
    {12, 5, true, "a vector memory instruction reads an SGPR that a vector instruction wrote",
     vector_memory_after_valu},
    {13, 1, true, "GDS, a message or the trace reads an M0 that a scalar instruction wrote", message_after_m0_write},
    {14, 1, true, "the data of a store wider than 64 bits is overwritten", overwrite_after_wide_store},
}};

}

std::span<const WaitStateRule> wait_state_rules() { return rules; }

const WaitStateRule* wait_state_rule(const Instruction& earlier, const Instruction& later, unsigned sgprs,
                                     const ScalarRegisterSet& superseded) {
    if (is_ordinary_pair(earlier, later))
        return nullptr;
    const HazardPair pair{earlier, later, sgprs, superseded};
    const WaitStateRule* strictest = nullptr;
    for (const WaitStateRule& rule : rules) {
        if ((!strictest || rule.states > strictest->states) && rule.applies(pair))
            strictest = &rule;
    }
    return strictest;
}

ScalarRegisterSet get_superseded_registers(const Instruction& instruction) {
    const OpcodeInfo& row = info(instruction);
    const bool is_conditional =
        std::ranges::contains(std::array{s_cmov_b32, s_cmov_b64, s_cmovk_i32}, instruction.opcode);
    ScalarRegisterSet registers;
    if (!is_scalar_alu(row.format) || is_conditional || row.has(Flag::relative_destination))
        return registers;
    for (const RegisterRange range : registers_written(instruction)) {
        for (unsigned i = 0; range.first.is_scalar_register() && i < range.count; ++i)
            registers.set(range.first.code() + i);
    }
    return registers;
}

VcczEffect vccz_effect(const Instruction& instruction) {
    if (info(instruction).format == Format::smrd)
        return VcczEffect::spoils;
    const RegisterList written = registers_written(instruction);
    if (std::ranges::contains(written, all_of_vcc))
        return VcczEffect::refreshes;
    return overlaps(written, all_of_vcc) ? VcczEffect::spoils : VcczEffect::none;
}

bool branches_on_vccz(const Instruction& instruction) {
    return instruction.opcode == s_cbranch_vccz || instruction.opcode == s_cbranch_vccnz;
}

}
