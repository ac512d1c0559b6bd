#include "compiler/si/machine_ir.hpp"

#include "isa/si/abi.hpp"

#include <algorithm>

namespace lanewise::si::codegen {

Ref MachineInstruction::operator[](Slot slot) const {
    const auto binding = std::ranges::find(operands, slot, &Binding::slot);
    return binding == operands.end() ? Ref{} : binding->ref;
}

bool MachineInstruction::reads(Slot slot) const {
    return slot == Slot::dst ? pseudo == Pseudo::none && info(base).profile.tied : slot != Slot::carry;
}

bool MachineInstruction::writes(Slot slot) const {
    return slot == Slot::dst || slot == Slot::carry || (slot == Slot::data && base.glc && info(base).has(Flag::atomic));
}

Ref MachineFunction::make_temp(File file, unsigned size) {
    const bool is_scalar = file == scalar_file;
    temps.push_back({.file = file,
                     .size = static_cast<uint16_t>(size),
                     .alignment = static_cast<uint8_t>(is_scalar ? std::min(size, 4U) : 1),
                     .linear = file != vector_file,
                     .spillable = file != whole_wave_file});
    return whole(Temp(temps.size() - 1));
}

Ref MachineFunction::make_fixed(Operand first, unsigned size) {
    const Ref ref = make_temp(first.is_vgpr() ? vector_file : scalar_file, size);
    temps.back().fixed = first.index();
    temps.back().spillable = false;
    return ref;
}

Ref MachineFunction::whole(Temp temp) const {
    const backend::TempShape& shape = temps[index(temp)];
    return {.kind = Ref::Kind::temp, .file = File(shape.file), .size = shape.size, .temp = temp};
}

// The first block holds the definitions of the inputs and nothing else.
Ref MachineFunction::input(Operand first, unsigned size) {
    auto& definitions = blocks.at(0).instructions;
    for (const MachineInstruction& each : definitions)
        if (const Ref known = each[Slot::dst];
            known.is_vector() == first.is_vgpr() && temps[index(known.temp)].fixed == first.index())
            return known;
    definitions.push_back({.operands = {{Slot::dst, make_fixed(first, size)}}, .pseudo = Pseudo::define});
    return definitions.back()[Slot::dst];
}

std::vector<uint32_t> count_reads(const MachineFunction& function) {
    std::vector<uint32_t> reads(function.temps.size());
    for (const MachineBlock& block : function.blocks)
        for (const MachineInstruction& each : block.instructions)
            for_each_read(each, [&](Ref ref) { ++reads[index(ref.temp)]; });
    return reads;
}

MachineInstruction scratch_access(MachineFunction& function, Binding value, Ref address, uint32_t offset) {
    return {.base = {.opcode = value.slot == Slot::dst ? Opcode::buffer_load_dword : Opcode::buffer_store_dword,
                     .offset = static_cast<uint16_t>(offset),
                     .offen = address.is_temp()},
            .operands = {value,
                         {Slot::address, address},
                         {Slot::resource, function.input(sgpr(abi::scratch_descriptor), 4)},
                         {Slot::soffset, function.input(sgpr(abi::scratch_offset(function.stage)))}}};
}

}
