// Arrays indexed at run time, placed as indirect-addressing decided.
//
// An array in registers is a run of VGPRs. v_movrels and v_movreld add M0 to a register number, and a wave has one M0.
// A uniform index is therefore one write to it. An index that differs by lane takes the waterfall loop: pick the first
// waiting lane's index, serve every lane that has the same one, switch those off, and go round until none is left.
#include "compiler/si/select/selection.hpp"

#include <algorithm>

namespace lanewise::si::codegen {

using enum Opcode;
using ir::Op;

ArraySelector::ArraySelector(Selection& s) : s_(s), arrays_(s.shader.variables.size()) {}

void ArraySelector::declare_used_in(const ir::Instruction& statement) {
    for_each_within(statement, [&](const ir::Instruction& each) {
        if (!handles(each.op) || arrays_[each.slot].is_temp() || s_.planned.arrays.scratch_offsets[each.slot])
            return;
        arrays_[each.slot] = s_.function.make_temp(vector_file, s_.shader.variables[each.slot].size);
        s_.function.temps.back().spillable = false;
        s_.emit({.operands = {{Slot::dst, arrays_[each.slot]}}, .pseudo = Pseudo::define});
    });
}

void ArraySelector::access_scratch(const ir::Instruction& access, uint32_t start) {
    Ref bytes = s_[access.operands[0]];
    if (bytes.is_constant()) {
        bytes.bits *= 4;
    } else {
        const Ref indices = std::exchange(bytes, s_.function.make_temp(vector_file));
        emit_vector(s_, v_lshlrev_b32, {}, bytes, {{Ref::constant(2)}, {indices}});
    }
    const VectorAddress address = split_address(s_, bytes, start + 4 * access.offset, 0, largest_buffer_offset);
    const Binding value = access.op == Op::load_variable ? Binding{Slot::dst, s_.define(access.result())}
                                                         : Binding{Slot::data, s_.in_vgpr(s_[access.operands[1]])};
    s_.emit(scratch_access(s_.function, value, address.base, address.offset));
}

void ArraySelector::access_registers(const ir::Instruction& access, bool relative) {
    const Ref array = arrays_[access.slot];
    const uint32_t position = access.offset + (relative ? 0 : s_[access.operands[0]].bits);
    const bool is_load = access.op == Op::load_variable;
    // A constant index out of bounds touches nothing.
    if (position >= array.size) {
        if (is_load)
            s_.copy(s_.define(access.result()), Ref::constant(0));
        return;
    }
    const Ref element = array.part(position);
    const Ref to = is_load ? s_.define(access.result()) : element;
    Ref from = is_load ? element : s_[access.operands[1]];
    if (!relative) {
        s_.copy(to, from);
        return;
    }
    // M0 takes up the constant bus.
    if (!from.is_constant() || from.is_literal())
        from = s_.in_vgpr(from);
    MachineInstruction& move = s_.emit(is_load ? v_movrels_b32 : v_movreld_b32, {{Slot::dst, to}, {Slot::src0, from}});
    move.array = array;
    move.remark = std::format("{}[m0{}]", s_.shader.variables[access.slot].name,
                              position == 0 ? "" : std::format(" + {}", position));
}

void ArraySelector::waterfall(Ref indices, std::span<const ir::Instruction* const> accesses) {
    const Ref all = s_.save_exec("");
    const uint32_t before = s_.current_block();
    s_.predication.mask.reset(); // its trips are no part of the mask plan
    ++s_.loop_depth;
    const uint32_t loop = s_.start_block("waterfall", {before, before + 1});

    const Ref index = s_.in_sgpr(indices), same = s_.make_mask(), waiting = s_.make_mask();
    s_.last_emitted().remark = "waterfall: the index differs by lane, and M0 holds only one";
    s_.set_m0(index, "");
    emit_vector(s_, v_cmp_eq_u32, {}, same, {{index}, {indices}});
    s_.scalar(s_and_saveexec_b64, waiting, same).remark = "the lanes with this index";
    for (const ir::Instruction* access : accesses)
        access_registers(*access, true);
    s_.scalar(s_xor_b64, exec_ref, exec_ref, waiting).remark = "the lanes still waiting";
    s_.emit(s_cbranch_execnz).target = loop;

    --s_.loop_depth;
    s_.start_block("served", {loop});
    s_.scalar(s_mov_b64, exec_ref, all);
}

void ArraySelector::select(std::span<const ir::Instruction* const> accesses) {
    const ir::Value index = accesses[0]->operands[0];
    const std::optional<uint32_t> in_scratch = s_.planned.arrays.scratch_offsets[accesses[0]->slot];
    if (!in_scratch && s_.planned.divergent[index] && s_[index].is_vector())
        return waterfall(s_[index], accesses);
    if (!in_scratch && !s_[index].is_constant())
        s_.set_m0(s_[index], "a uniform index");
    for (const ir::Instruction* access : accesses) {
        if (in_scratch)
            access_scratch(*access, *in_scratch);
        else
            access_registers(*access, !s_[index].is_constant());
    }
}

}
