// Describes DS instructions, and the operand lds_direct, to the engine.

#include "simulator/check/flows.hpp"
#include "simulator/lanes/access.hpp"
#include "simulator/si/behaviours.hpp"

namespace lanewise::sim::si {
namespace {

struct AddressPair {
    RowSlot given;
    RowSlot found; // the first of two: the value's address and the operand's
    uint32_t offset;
};

// The operand lies a signed number of dwords away. Bit 15 of the offset says that each lane has its own number, in the
// top bits of its address.
void find_both_addresses(Context& /*context*/, const Op& op, Files files) {
    const auto& pair = op.as<AddressPair>();
    const bool is_per_lane = (pair.offset & 0x8000) != 0;
    for (unsigned lane = 0; lane < wave_size; ++lane) {
        const uint32_t given = (*files[pair.given])[lane];
        const uint32_t address = is_per_lane ? given & 0x1ffff : given;
        files[pair.found][0][lane] = address;
        files[pair.found][1][lane] =
            address + 4 * arith::extract_field(int32_t(is_per_lane ? given >> 17 : pair.offset), 0, 15);
    }
}

void access_with_operand_in_memory(Emitter& emitter, SharedOperands operands) {
    const RowSlot addresses = emitter.staging;
    const RowSlot fetched = emitter.staging + 2;
    flows::require(emitter, Sink::address, operands.address);
    flows::define(emitter, addresses, 2);
    emitter.emit(then_next<find_both_addresses>, AddressPair{operands.address, addresses, operands.offsets[0]});
    operands.offsets = {};
    SharedOperands load = operands;
    load.access = &load_access<uint32_t>;
    load.address = addresses + 1;
    load.result = fetched;
    load.result_rows = operands.value_dwords;
    ops::access_shared(emitter, load);
    operands.address = addresses;
    operands.data[0] = fetched;
    ops::access_shared(emitter, operands);
}

// Every active lane counts one, and all get what the first one found.
void count_lanes(Emitter& emitter, SharedOperands operands) {
    operands.address = emitter.zeros();
    operands.data[0] = ops::constant_source(emitter, 1, emitter.staging);
    ops::access_shared(emitter, operands);
    ops::read_first_lane(emitter, passing_slot, operands.result);
    ops::stage_scalar(emitter, emitter.staging, passing_slot);
    ops::copy_row(emitter, operands.result, emitter.staging, slots::exec);
}

// M0 has the address in its low half. Above that are the size, as a power of two, and whether the value is signed.
void read_directly(Context& context, const Op& op, Files files) {
    const uint32_t bytes = 1U << std::min(files[m0_slot] >> 16 & 3, 2U);
    const uint32_t address = files[m0_slot] & 0xffff & ~(bytes - 1);
    const auto size = op.as<uint32_t>();
    const uint32_t word = address < size ? read_unaligned<uint32_t>(context.lds + address) : 0;
    files[passing_slot] = arith::bit_is_set(files[m0_slot], 18)
                              ? uint32_t(arith::extract_field(int32_t(word), 0, 8 * bytes))
                              : arith::extract_field(word, 0, 8 * bytes);
    if (address < size || files.exec() == 0 || !context.is_checking())
        return;
    if (Finding* finding = context.report(op, Rule::out_of_range, files.exec())) {
        finding->message = std::format("{} reads byte {} of shared memory, but the workgroup has {} bytes",
                                       context.name(op), address, size);
        finding->fix = "check the address in the low half of M0";
    }
}

}

void emit_direct_read(Emitter& emitter) {
    flows::require_scalars(emitter, Sink::address, {m0_slot, 1}, slots::exec);
    flows::define_scalars(emitter, {passing_slot, 1});
    emitter.emit(then_next<read_directly>, emitter.lds_bytes);
}

void behaviours::data_share_access(Emitter& emitter, const Access& access) {
    const OpcodeInfo& row = emitter.row();
    const uint8_t values = row.has(Flag::two_offsets) ? 2 : 1;
    const uint8_t result_rows = row.profile[Slot::dst].dwords;
    const auto dwords =
        uint8_t(std::max<unsigned>({row.profile[Slot::data].dwords, unsigned(result_rows / values), access.bytes / 4}));
    const uint32_t unit = values == 1 ? 1 : 4 * dwords * (row.has(Flag::stride64) ? 64 : 1);
    const SharedOperands operands{
        .access = &access,
        .result = emitter.vector(Slot::dst),
        .address = emitter.vector(Slot::address),
        .data = {emitter.vector(Slot::data), emitter.vector(Slot::data1)},
        .offsets = {emitter.instruction().offset * unit, emitter.instruction().offset1 * unit},
        .limit = m0_slot,
        .size = emitter.lds_bytes,
        .values = values,
        .value_dwords = dwords,
        .result_rows = result_rows,
        .is_global = emitter.instruction().gds};
    if (row.has(Flag::operand_in_memory))
        access_with_operand_in_memory(emitter, operands);
    else if (!row.profile[Slot::address])
        count_lanes(emitter, operands);
    else
        ops::access_shared(emitter, operands);
}

}
