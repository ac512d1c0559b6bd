// Shared memory is the compute unit's LDS, reached by DS instructions.
#include "compiler/si/select/selection.hpp"

namespace lanewise::si::codegen {
namespace {

using enum Opcode;
using ir::Op;

constexpr uint32_t largest_offset = 0xffff;
constexpr uint32_t largest_paired_offset = 255 * 4;

struct AtomicForms {
    Opcode returning;
    Opcode silent;
};

// In the order of ir::Atomic.
constexpr std::array<AtomicForms, 10> atomics{{
    {ds_add_rtn_u32, ds_add_u32},
    {ds_min_rtn_i32, ds_min_i32},
    {ds_max_rtn_i32, ds_max_i32},
    {ds_min_rtn_u32, ds_min_u32},
    {ds_max_rtn_u32, ds_max_u32},
    {ds_and_rtn_b32, ds_and_b32},
    {ds_or_rtn_b32, ds_or_b32},
    {ds_xor_rtn_b32, ds_xor_b32},
    {ds_wrxchg_rtn_b32, ds_wrxchg_rtn_b32},
    {ds_cmpst_rtn_b32, ds_cmpst_b32},
}};

void select_atomic(Selection& s, const ir::Instruction& access, VectorAddress address) {
    const AtomicForms forms = atomics.at(size_t(access.atomic));
    const Opcode opcode = s.uses[access.result()] != 0 ? forms.returning : forms.silent;
    // Unlike a buffer's, this compare-and-store takes the value to compare with first.
    Bindings operands{{Slot::address, address.base}, {Slot::data, s.in_vgpr(s[access.operands.back()])}};
    if (access.atomic == ir::Atomic::compare_exchange)
        operands.push_back({Slot::data1, s.in_vgpr(s[access.operands[1]])});
    if (opcode == forms.returning)
        operands.push_back({Slot::dst, s.define(access.result())});
    s.emit(opcode, operands).base.offset = address.offset;
}

void select_part(Selection& s, const ir::Instruction& access, VectorAddress address) {
    const bool loads = access.op == Op::load_shared_part, is_byte = s[access.operands.back()].bits == 1;
    const Binding value =
        loads ? Binding{Slot::dst, s.define(access.result())} : Binding{Slot::data, s.in_vgpr(s[access.operands[1]])};
    const Opcode opcode = loads ? (is_byte ? ds_read_u8 : ds_read_u16) : (is_byte ? ds_write_b8 : ds_write_b16);
    s.emit(opcode, {{Slot::address, address.base}, value}).base.offset = address.offset;
}

// Moves one dword, or two if `paired`.
void select_transfer(Selection& s, const ir::Instruction& access, VectorAddress address, size_t first, bool paired) {
    MachineInstruction transfer{.operands = {{Slot::address, address.base}}};
    transfer.base.offset = paired ? address.offset / 4 : address.offset;
    transfer.base.offset1 = paired ? address.offset / 4 + 1 : 0;
    const Ref loaded = access.op == Op::load_shared ? s.function.make_temp(vector_file, paired ? 2 : 1) : Ref{};
    for (unsigned i = 0; i < (paired ? 2 : 1); ++i) {
        if (loaded.is_temp())
            s.bind(access.results[first + i], loaded.part(i));
        else
            transfer.operands.push_back(
                {i == 0 ? Slot::data : Slot::data1, s.in_vgpr(s[access.operands[1 + first + i]])});
    }
    if (loaded.is_temp())
        transfer.operands.push_back({Slot::dst, loaded});
    transfer.base.opcode =
        loaded.is_temp() ? (paired ? ds_read2_b32 : ds_read_b32) : (paired ? ds_write2_b32 : ds_write_b32);
    s.emit(transfer);
}

}

void lift_lds_limit(Selection& s) { s.set_m0(Ref::constant(~0U), "M0 limits LDS addresses; all ones means no limit"); }

void select_shared_access(Selection& s, const ir::Instruction& access) {
    const size_t dwords =
        access.op == Op::store_shared ? access.operands.size() - 1 : std::max<size_t>(access.results.size(), 1);
    VectorAddress address =
        split_address(s, s[access.operands[0]], access.offset, 4 * uint32_t(dwords - 1), largest_offset);
    if (!address.base.is_temp())
        address.base = s.in_vgpr(Ref::constant(0));
    lift_lds_limit(s);
    if (has(access.op, ir::trait::narrow))
        return select_part(s, access, address);
    if (access.op == Op::atomic_shared)
        return select_atomic(s, access, address);
    for (size_t first = 0; first < dwords;) {
        const uint32_t offset = address.offset + 4 * uint32_t(first);
        const bool paired = first + 1 < dwords && offset + 4 <= largest_paired_offset;
        select_transfer(s, access, {address.base, offset}, first, paired);
        first += paired ? 2 : 1;
    }
}

}
