#include "isa/si/registers.hpp"

#include <algorithm>

namespace lanewise::si {
namespace {

void add(RegisterList& list, RegisterRange range) {
    if (range.count > 0 && std::ranges::find(list, range) == list.end())
        list.push_back(range);
}

void add(RegisterList& list, Implicit implicit) {
    add(list, {scc, implicit.scc});
    add(list, {m0, implicit.m0});
    if (implicit.vcc)
        add(list, {vcc, 2});
    if (implicit.exec)
        add(list, {exec, 2});
}

// The registers behind a source that is worked out from them.
Implicit behind(Operand source) {
    return {.scc = source == scc, .vcc = source == vccz, .exec = source == execz, .m0 = source == lds_direct};
}

}

RegisterRange registers_in(const Instruction& instruction, Slot slot) {
    const Operand operand = instruction[slot];
    if (!operand.is_scalar_register() && !operand.is_vgpr())
        return {};
    return {operand, static_cast<uint8_t>(operand_dwords(instruction, slot))};
}

RegisterList registers_read(const Instruction& instruction) {
    const Profile& profile = info(instruction).profile;
    RegisterList list;
    for (const OperandSpec& operand : profile.operands) {
        if (operand.slot == Slot::carry || (operand.slot == Slot::dst && !profile.tied))
            continue;
        add(list, registers_in(instruction, operand.slot));
        add(list, behind(instruction[operand.slot]));
    }
    add(list, profile.reads);
    add(list, Implicit{.m0 = instruction.lds});
    return list;
}

RegisterList registers_written(const Instruction& instruction) {
    const OpcodeInfo& row = info(instruction);
    RegisterList list;
    add(list, registers_in(instruction, Slot::dst));
    add(list, registers_in(instruction, Slot::carry));
    if (is_vector_memory(row.format) && row.has(Flag::atomic) && instruction.glc) {
        RegisterRange old_value = registers_in(instruction, Slot::data);
        old_value.count /= row.has(Flag::compares) ? 2 : 1;
        add(list, old_value);
    }
    add(list, row.profile.writes);
    return list;
}

bool overlaps(const RegisterList& list, RegisterRange range) {
    return std::ranges::any_of(list, [&](RegisterRange other) { return range.overlaps(other); });
}

bool overlaps(const RegisterList& a, const RegisterList& b) {
    return std::ranges::any_of(a, [&](RegisterRange range) { return overlaps(b, range); });
}

}
