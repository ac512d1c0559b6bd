#include "isa/si/operand_rules.hpp"

#include "isa/si/encoding.hpp"
#include "isa/si/printer.hpp"
#include "isa/si/syntax.hpp"

#include <algorithm>
#include <bit>

namespace lanewise::si {
namespace {

using Verdict = std::optional<BrokenRule>;

bool is_flag(Operand operand) { return operand == vccz || operand == execz || operand == scc; }

bool is_scalar_value(Operand operand) {
    return operand.is_scalar_register() || operand.is_inline_constant() || is_flag(operand) || operand == literal;
}

bool is_short_form(const Instruction& instruction) { return encoded_format(instruction) != Format::vop3; }

bool can_be_lds_direct(const OpcodeInfo& row, OperandSpec spec) {
    return spec.slot == Slot::src0 && spec.dwords == 1 && !row.has(Flag::reversed) && !row.has(Flag::relative_source);
}

// Some scalar operands are in formats, or places, that have no literal.
bool can_be_literal(const Instruction& instruction, OperandSpec spec) {
    const bool is_lane_select =
        spec.slot == Slot::src1 && is_vector_alu(info(instruction).format) && spec.accepts == Accepts::scalar;
    return spec.slot != Slot::soffset && !is_lane_select && instruction.opcode != Opcode::s_cbranch_g_fork;
}

// What the slot needs, if the operand is not that.
const char* unmet_need(const Instruction& instruction, OperandSpec spec) {
    const Operand operand = instruction[spec.slot];
    if (operand == lds_direct && is_vector_alu(info(instruction).format))
        return can_be_lds_direct(info(instruction), spec) ? nullptr : "something other than lds_direct";
    switch (spec.accepts) {
    case Accepts::scalar_register: return operand.is_scalar_register() ? nullptr : "a scalar register";
    case Accepts::scalar: return is_scalar_value(operand) ? nullptr : "a scalar register or a constant";
    case Accepts::literal_only: return operand == literal ? nullptr : "a constant";
    case Accepts::lane_mask:
        if (is_short_form(instruction))
            return operand == vcc ? nullptr : "vcc in the short form";
        return operand.is_scalar_register() ? nullptr : "vcc or a pair of SGPRs";
    case Accepts::any:
        if (spec.slot == Slot::src1 && is_short_form(instruction))
            return operand.is_vgpr() ? nullptr : "a VGPR in the short form";
        return operand.is_vgpr() || is_scalar_value(operand) ? nullptr : "a register or a constant";
    default: return operand.is_vgpr() ? nullptr : "a VGPR";
    }
}

Verdict check_registers(RegisterRange range, Slot slot) {
    const unsigned alignment = range.first.is_vgpr() ? 1 : std::min<unsigned>(range.count, 4);
    if (!registers_exist(range))
        return BrokenRule{std::format("the {} is {}, which does not exist", slot_name(slot), print(range)), slot};
    if (range.first.code() % alignment != 0)
        return BrokenRule{std::format("{} must start at a multiple of {}", print(range), alignment), slot};
    return {};
}

Verdict check_operands(const Instruction& instruction) {
    for (const Slot slot : all_slots) {
        if (operand_dwords(instruction, slot) == 0) {
            if (!instruction[slot].is_none())
                return BrokenRule{std::format("there must be no {}", slot_name(slot)), slot};
        } else if (const char* need = unmet_need(instruction, info(instruction).profile[slot])) {
            return BrokenRule{std::format("the {} must be {}", slot_name(slot), need), slot};
        } else if (const RegisterRange range = registers_in(instruction, slot); range.count > 0) {
            if (Verdict broken = check_registers(range, slot))
                return broken;
        }
    }
    return {};
}

Verdict check_form(const Instruction& instruction) {
    if (instruction.vop3 && !info(instruction).has_two_forms())
        return BrokenRule{"there is only one form of this instruction"};
    return {};
}

Verdict check_literals(const Instruction& instruction) {
    for (const OperandSpec& spec : info(instruction).profile.operands) {
        if (instruction[spec.slot] != literal)
            continue;
        if (!is_short_form(instruction))
            return BrokenRule{"the 64-bit form has no room for a literal; put the constant in a register", spec.slot};
        if (!can_be_literal(instruction, spec))
            return BrokenRule{std::format("the {} cannot be a literal; put it in an SGPR", slot_name(spec.slot)),
                              spec.slot};
    }
    return {};
}

bool is_modified(const Instruction& instruction, Slot slot) {
    return ((instruction.neg | instruction.abs) & source_bit(slot)) != 0;
}

Verdict check_modifiers(const Instruction& instruction) {
    const Profile& profile = info(instruction).profile;
    const bool changes_result = instruction.clamp || instruction.omod != OutputModifier::none;
    if (is_short_form(instruction) && has_modifiers(instruction))
        return BrokenRule{"only the 64-bit form of a vector instruction has neg, abs, clamp, mul and div"};
    for (const Slot slot : {Slot::src0, Slot::src1, Slot::src2}) {
        if (is_modified(instruction, slot) && profile[slot].accepts != Accepts::any && !profile[slot].has_modifiers)
            return BrokenRule{"neg and abs apply only to floats", slot};
    }
    if (profile[Slot::carry] && (instruction.abs != 0 || instruction.clamp))
        return BrokenRule{"an instruction that also writes a mask has no room for abs or clamp"};
    if (changes_result && !is_float(profile[Slot::dst].type))
        return BrokenRule{"clamp, mul and div apply only to float results"};
    return {};
}

// Every scalar that a vector instruction reads reaches the lanes over one bus.
Verdict check_constant_bus(const Instruction& instruction) {
    const OpcodeInfo& row = info(instruction);
    if (!is_vector_alu(row.format))
        return {};
    RegisterRange on_bus = row.profile.reads.vcc ? RegisterRange{vcc, 2} : RegisterRange{m0, row.profile.reads.m0};
    for (const Slot slot : {Slot::src2, Slot::src1, Slot::src0}) {
        const RegisterRange source{instruction[slot],
                                   instruction[slot] == literal ? uint8_t{1} : row.profile[slot].dwords};
        const bool lane_from_m0 =
            instruction.opcode == Opcode::v_writelane_b32 && slot == Slot::src1 && source.first == m0;
        if (!is_scalar_value(source.first) || source.first.is_inline_constant() || lane_from_m0)
            continue;
        if (on_bus.count > 0 && on_bus != source) {
            return BrokenRule{std::format("{} and {} both need the constant bus, which carries one scalar for each "
                                          "instruction; copy one to a VGPR",
                                          print(source), print(on_bus)),
                              slot};
        }
        on_bus = source;
    }
    return {};
}

Verdict check_memory(const Instruction& instruction) {
    const OpcodeInfo& row = info(instruction);
    if (row.format == Format::smrd &&
        (instruction.dst == m0 || instruction.dst == exec_lo || instruction.dst == exec_hi))
        return BrokenRule{"a scalar load cannot write m0 or exec", Slot::dst};
    if (row.format == Format::smrd && !instruction.soffset.is_none() && instruction.offset != 0)
        return BrokenRule{"a scalar load takes an SGPR offset or a constant one, not both"};
    if (row.has(Flag::global_only) && !instruction.gds)
        return BrokenRule{"gds is required"};
    if (instruction.addr64 && (instruction.offen || instruction.idxen))
        return BrokenRule{"addr64 cannot be combined with offen or idxen"};
    if (instruction.lds && (row.profile[Slot::dst].dwords != 1 || instruction.tfe))
        return BrokenRule{"lds applies only to a load of one dword or less, without tfe"};
    if (instruction.tfe && is_buffer(row.format) && row.has(Flag::stores))
        return BrokenRule{"tfe applies only to loads"};
    return {};
}

Verdict check_graphics(const Instruction& instruction) {
    const OpcodeInfo& row = info(instruction);
    if (row.has(Flag::gathers) && !std::has_single_bit(instruction.dmask))
        return BrokenRule{"a gather's dmask must select one component"};
    const unsigned narrow = row.has(Flag::compares) ? 0x3 : 0x1;
    const unsigned wide = row.has(Flag::compares) ? 0xf : 0x3;
    if (row.format == Format::mimg && row.has(Flag::atomic) && instruction.dmask != narrow && instruction.dmask != wide)
        return BrokenRule{std::format("this atomic's dmask must be {:#x}, or {:#x} for 64 bits", narrow, wide)};
    if (row.profile.immediate == Immediate::parameter && instruction.immediate >= parameter_names.size())
        return BrokenRule{"the parameter must be p10, p20 or p0"};
    if (row.format == Format::exp && export_target_name(instruction.target).empty())
        return BrokenRule{std::format("there is no export target {}", instruction.target)};
    if (instruction.compressed &&
        (instruction.src[0] != instruction.src[1] || instruction.src[2] != instruction.src[3]))
        return BrokenRule{"a compressed export names each of its two VGPRs twice"};
    return {};
}

Verdict check_field_widths(const Instruction& instruction) {
    if (const char* field = overflowing_field(instruction))
        return BrokenRule{std::format("the value is too large for the {} field", field)};
    return {};
}

}

std::optional<Slot> find_modified_integer_source(const Instruction& instruction) {
    for (const Slot slot : {Slot::src0, Slot::src1, Slot::src2}) {
        if (is_modified(instruction, slot) && !info(instruction).profile[slot].has_modifiers)
            return slot;
    }
    return {};
}

std::optional<BrokenRule> broken_operand_rule(const Instruction& instruction) {
    if (Verdict broken = find_broken_hardware_rule(instruction))
        return broken;
    if (const std::optional<Slot> slot = find_modified_integer_source(instruction))
        return BrokenRule{"neg and abs apply only to floats", slot};
    return {};
}

std::optional<BrokenRule> find_broken_hardware_rule(const Instruction& instruction) {
    for (const auto check : {check_form, check_memory, check_operands, check_literals, check_modifiers,
                             check_constant_bus, check_graphics, check_field_widths}) {
        if (Verdict broken = check(instruction))
            return broken;
    }
    return {};
}

}
