#include "isa/si/instruction.hpp"

#include <algorithm>
#include <bit>
#include <unordered_map>

namespace lanewise::si {
namespace {

template <class Self>
auto& operand_in(Self& instruction, Slot slot) {
    switch (slot) {
    case Slot::dst: return instruction.dst;
    case Slot::carry: return instruction.carry;
    case Slot::address: return instruction.address;
    case Slot::data: return instruction.data;
    case Slot::data1: return instruction.data1;
    case Slot::resource: return instruction.resource;
    case Slot::sampler: return instruction.sampler;
    case Slot::soffset: return instruction.soffset;
    default: return instruction.src[static_cast<size_t>(slot) - static_cast<size_t>(Slot::src0)];
    }
}

unsigned buffer_dwords(const Instruction& instruction, const OperandSpec& operand) {
    if (operand.slot == Slot::address)
        return instruction.addr64 ? 2 : instruction.offen + instruction.idxen;
    if (operand.slot == Slot::dst)
        return instruction.lds ? 0 : operand.dwords + instruction.tfe;
    return operand.dwords;
}

unsigned image_dwords(const Instruction& instruction, const OperandSpec& operand) {
    if (operand.slot == Slot::resource && instruction.r128)
        return 4;
    if (operand.slot != Slot::dst && operand.slot != Slot::data)
        return operand.dwords;
    const int components = info(instruction).has(Flag::gathers) ? 4 : std::max(std::popcount(instruction.dmask), 1);
    return components + (instruction.tfe || instruction.lwe);
}

}

std::optional<Opcode> find_opcode(std::string_view mnemonic) {
    static const auto by_name = [] {
        std::unordered_map<std::string_view, Opcode> names;
        for (size_t row = 0; row < opcode_count; ++row)
            names.emplace(table::rows[row].mnemonic, static_cast<Opcode>(row));
        return names;
    }();
    const auto found = by_name.find(mnemonic);
    return found == by_name.end() ? std::nullopt : std::optional(found->second);
}

Operand& Instruction::operator[](Slot slot) { return operand_in(*this, slot); }

Operand Instruction::operator[](Slot slot) const { return operand_in(*this, slot); }

unsigned operand_dwords(const Instruction& instruction, Slot slot) {
    const auto& operands = info(instruction).profile.operands;
    const auto found = std::ranges::find(operands, slot, &OperandSpec::slot);
    if (found == std::end(operands) || !*found)
        return 0;
    const OperandSpec& operand = *found;
    switch (info(instruction).format) {
    case Format::mubuf:
    case Format::mtbuf: return buffer_dwords(instruction, operand);
    case Format::mimg: return image_dwords(instruction, operand);
    case Format::smrd: return slot == Slot::soffset && instruction.soffset.is_none() ? 0 : operand.dwords;
    case Format::exp: return instruction[slot].is_none() ? 0 : 1;
    default: return operand.dwords;
    }
}

bool has_literal(const Instruction& instruction) { return std::ranges::contains(instruction.src, literal); }

}
