#include "isa/si/printer.hpp"

#include "isa/si/counters.hpp"
#include "isa/si/syntax.hpp"

#include <bit>

namespace lanewise::si {
namespace {

// Small numbers are usually counts, and large ones bit patterns.
std::string number(uint32_t value) { return value < 1000 ? std::format("{}", value) : std::format("{:#x}", value); }

std::string print_literal(uint32_t value, OperandSpec spec) {
    const bool would_be_inline =
        spec.accepts != Accepts::literal_only && operand_for_integer(value, spec.type) != literal;
    return would_be_inline ? std::format("lit({})", number(value)) : number(value);
}

std::string print_value(const Instruction& instruction, OperandSpec spec, std::string_view label) {
    const Operand operand = instruction[spec.slot];
    if (operand == literal)
        return label.empty() ? print_literal(instruction.literal, spec) : std::string(label);
    if (operand.is_inline_integer())
        return std::format("{}", static_cast<int32_t>(constant_bits(operand, Type::b32)));
    if (operand.is_inline_float())
        return std::format("{:.1f}", std::bit_cast<double>(constant_bits(operand, Type::f64)));
    if (operand.is_none())
        return info(instruction).format == Format::smrd ? std::format("{:#x}", instruction.offset) : "off";
    if (!operand.is_vgpr() && !operand.is_scalar_register())
        return "src_" + print({operand, 1});
    return print({operand, static_cast<uint8_t>(spelt_dwords(instruction, spec.slot))});
}

std::string print_operand(const Instruction& instruction, OperandSpec spec, std::string_view label) {
    const bool abs = (instruction.abs & source_bit(spec.slot)) != 0;
    std::string text = print_value(instruction, spec, label);
    if (abs)
        text = "|" + text + "|";
    if ((instruction.neg & source_bit(spec.slot)) == 0)
        return text;
    // A minus sign would become part of the number.
    return instruction[spec.slot].is_inline_constant() && !abs ? "neg(" + text + ")" : "-" + text;
}

std::string print_wait_counts(uint16_t immediate) {
    const WaitCounts counts = WaitCounts::decode(immediate);
    if (counts.encode() != immediate)
        return number(immediate);
    std::string text;
    for (const Counter counter : all_counters) {
        if (counts[counter] != info(counter).max || counts == WaitCounts{})
            text += std::format("{}{}({})", text.empty() ? "" : " ", info(counter).name, counts[counter]);
    }
    return text;
}

std::string_view name_in(Names names, unsigned value) { return value < names.size() ? names[value] : ""; }

std::string print_hardware_field(HardwareField field) {
    const std::string_view known = name_in(hardware_register_names(), field.id);
    const std::string name = known.empty() ? number(field.id) : std::string(known);
    if (field.first_bit == 0 && field.bits == 32)
        return std::format("hwreg({})", name);
    return std::format("hwreg({}, {}, {})", name, field.first_bit, field.bits);
}

std::string print_message(uint16_t immediate) {
    const std::string_view message = name_in(message_names(), immediate & 15);
    const std::string_view operation = name_in(message_operation_names(immediate & 15), immediate >> 4 & 15);
    const unsigned stream = immediate >> 8;
    const bool has_stream = operation.starts_with("GS_OP") && operation != "GS_OP_NOP";
    if (immediate == 1)
        return std::format("sendmsg({})", message);
    if (has_stream && stream < 4)
        return std::format("sendmsg({}, {}, {})", message, operation, stream);
    if (!operation.empty() && stream == 0 && message != "MSG_GS")
        return std::format("sendmsg({}, {})", message, operation);
    return number(immediate);
}

std::string print_immediate(const Instruction& instruction, std::string_view label) {
    const uint16_t value = instruction.immediate;
    switch (info(instruction).profile.immediate) {
    case Immediate::none: return "";
    case Immediate::optional_number: return value == 0 ? "" : number(value);
    case Immediate::branch:
    case Immediate::signed_constant:
        return label.empty() ? std::format("{}", static_cast<int16_t>(value)) : std::string(label);
    case Immediate::wait_counts: return print_wait_counts(value);
    case Immediate::hardware_register: return print_hardware_field(HardwareField::decode(value));
    case Immediate::message: return print_message(value);
    case Immediate::parameter: return std::string(name_in(parameter_names, value));
    default: return number(value);
    }
}

std::string print_operands(const Instruction& instruction, std::string_view label) {
    const OpcodeInfo& row = info(instruction);
    std::string text;
    const auto add = [&](const std::string& part) { text += part.empty() ? "" : (text.empty() ? " " : ", ") + part; };
    if (immediate_comes_first(row.profile))
        add(print_immediate(instruction, label));
    for (const OperandSpec& spec : row.profile.operands) {
        if (spec.slot != Slot::dst || !instruction.lds)
            add(print_operand(instruction, spec, label));
    }
    if (!immediate_comes_first(row.profile))
        add(print_immediate(instruction, label));
    if (row.format == Format::vintrp)
        add(std::format("attr{}.{}", instruction.attribute, channel_names[instruction.channel & 3]));
    return row.format == Format::exp ? " " + export_target_name(instruction.target) + text : text;
}

std::string print_modifiers(const Instruction& instruction) {
    std::string text;
    if (info(instruction).format == Format::mtbuf && instruction.format != default_buffer_format) {
        text += std::format(" format:[{},{}]", name_in(data_format_names(), instruction.format & 15),
                            name_in(number_format_names(), instruction.format >> 4));
    }
    for (const Modifier& modifier : modifiers()) {
        const unsigned value = modifier.applies(info(instruction)) ? modifier.get(instruction) : 0;
        if (value != 0)
            text += std::format(" {}", modifier.name);
        if (value != 0 && modifier.max > 1)
            text += modifier.name == "dmask" ? std::format(":{:#x}", value) : std::format(":{}", value);
    }
    if (instruction.omod != OutputModifier::none)
        text += std::format(" {}", name_in(output_modifier_names, static_cast<unsigned>(instruction.omod)));
    return text;
}

}

std::string print(RegisterRange registers) {
    for (const NamedRegisters& named : named_registers()) {
        if (named.range == registers)
            return std::string(named.name);
    }
    for (const RegisterFile& file : register_files) {
        const unsigned first = registers.first.code() - file.first.code();
        if (file.holds(registers.first) && registers.count <= 1)
            return std::format("{}{}", file.prefix, first);
        if (file.holds(registers.first))
            return std::format("{}[{}:{}]", file.prefix, first, first + registers.count - 1);
    }
    if (registers.first == literal)
        return "a literal";
    if (registers.count <= 1)
        return std::format("register {}", registers.first.code());
    return std::format("{} registers from {}", registers.count, print({registers.first, 1}));
}

std::string print(const Instruction& instruction, std::string_view label) {
    return std::format("{}{}{}{}", info(instruction).mnemonic, instruction.vop3 ? "_e64" : "",
                       print_operands(instruction, label), print_modifiers(instruction));
}

}
