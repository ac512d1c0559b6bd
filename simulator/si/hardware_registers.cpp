// The wave's hardware registers (Sea Islands ISA manual, sections 3.4, 3.5 and 5.8). A workgroup runs as if it were
// alone on the chip, so its resources all start at 0 and its waves go round the four SIMDs of the first compute unit.

#include "simulator/check/flows.hpp"
#include "simulator/engine/kernel.hpp"
#include "simulator/si/behaviours.hpp"

namespace lanewise::sim::si {
namespace {

struct FieldOperands {
    ScalarSlot scalar;
    HardwareField field;
};

uint32_t bits_of(HardwareField field) { return uint32_t(arith::bit_mask<uint64_t>(field.bits, field.first_bit)); }

uint32_t status_of(const Context& context, Files files) {
    constexpr uint32_t valid = 1U << 16;
    const uint32_t execz_bit = files.exec() == 0;
    const uint32_t vccz_bit = files.pair(listing_of(context).allocation().storage_of(vcc)) == 0;
    const uint32_t has_other_waves = context.group->waves.size() > 1;
    return files[scc_slot] | files[priority_slot] << 3 | execz_bit << 9 | vccz_bit << 10 | has_other_waves << 11 |
           valid;
}

// The counters of IB_STS read as zero, since memory acts at issue.
uint32_t value_of(const Context& context, Files files, unsigned id) {
    const Allocation& allocation = listing_of(context).allocation();
    switch (id) {
    case HardwareField::mode: return files[slots::mode];
    case HardwareField::status: return status_of(context, files);
    case HardwareField::hw_id: return files[slots::wave_index] / 4 | files[slots::wave_index] % 4 << 4;
    case HardwareField::gpr_alloc: return (allocation.vgprs / 4 - 1) << 8 | (allocation.sgprs / 8 - 1) << 24;
    case HardwareField::lds_alloc: return lds_allocation(context.kernel.program.header) / 256 << 12;
    default: return 0;
    }
}

void read_field(Context& context, const Op& op, Files files) {
    const auto& [scalar, field] = op.as<FieldOperands>();
    files[scalar] = arith::extract_field(value_of(context, files, field.id), field.first_bit, field.bits);
}

void write_mode(Context& /*context*/, const Op& op, Files files) {
    const auto& [scalar, field] = op.as<FieldOperands>();
    files[slots::mode] = arith::bit_field_insert(bits_of(field), files[scalar] << field.first_bit, files[slots::mode]);
}

void write_vskip(Context& /*context*/, const Op& op, Files files) {
    const auto& [bits, number] = op.as<std::array<ScalarSlot, 2>>();
    files[slots::mode] =
        arith::bit_field_insert(vskip_bit, flag_of(arith::bit_is_set(files[bits], files[number])), files[slots::mode]);
}

void write_priority(Context& /*context*/, const Op& op, Files files) { files[priority_slot] = op.as<uint32_t>(); }

// Nothing if it has emitted a refusal instead.
std::optional<HardwareField> named_field(Emitter& emitter) {
    const HardwareField field = HardwareField::decode(emitter.instruction().immediate);
    if (field.id >= HardwareField::mode && field.id <= HardwareField::ib_sts && field.id != HardwareField::trapsts)
        return field;
    ops::refuse(emitter, field.id == HardwareField::trapsts ? "the trap status" : "a hardware register with no name");
    return std::nullopt;
}

}

uint32_t mode_bits_written(const Listing& listing) {
    uint32_t written = 0;
    for (const Site& site : listing.sites()) {
        const Opcode opcode = site.instruction.opcode;
        const HardwareField field = HardwareField::decode(site.instruction.immediate);
        if ((opcode == Opcode::s_setreg_b32 || opcode == Opcode::s_setreg_imm32_b32) && field.id == HardwareField::mode)
            written |= bits_of(field);
        written |= opcode == Opcode::s_setvskip ? vskip_bit : 0;
    }
    return written;
}

void behaviours::get_register(Emitter& emitter) {
    if (const std::optional<HardwareField> field = named_field(emitter)) {
        flows::define_scalars(emitter, {emitter.scalar(Slot::dst), 1});
        emitter.emit(then_next<read_field>, FieldOperands{emitter.scalar(Slot::dst), *field});
    }
}

// Outside a trap handler, the other registers cannot be written.
void behaviours::set_register(Emitter& emitter) {
    flows::require_scalars(emitter, Sink::mode, {emitter.scalar(Slot::src0), 1});
    if (const std::optional<HardwareField> field = named_field(emitter); field && field->id == HardwareField::mode)
        emitter.emit(then_next<write_mode>, FieldOperands{emitter.scalar(Slot::src0), *field});
}

void behaviours::set_vskip(Emitter& emitter) {
    emitter.emit(then_next<write_vskip>, std::array{emitter.scalar(Slot::src0), emitter.scalar(Slot::src1)});
}

void behaviours::set_priority(Emitter& emitter) {
    emitter.emit(then_next<write_priority>, emitter.instruction().immediate % 4U);
}

void behaviours::memory_time(Emitter& emitter) { ops::read_clock(emitter, emitter.scalar(Slot::dst)); }

}
