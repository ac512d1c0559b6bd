// Describes MUBUF and MTBUF instructions to the engine.

#include "simulator/check/flows.hpp"
#include "simulator/lanes/access.hpp"
#include "simulator/si/behaviours.hpp"

namespace lanewise::sim::si {
namespace {

uint8_t value_rows(const Emitter& emitter) { return emitter.row().profile.operands[0].dwords; }

// All but what is done there. A load into shared memory passes through a staging row.
BufferOperands addressed(Emitter& emitter) {
    const Instruction& instruction = emitter.instruction();
    const RowSlot address = emitter.vector(Slot::address);
    return {.result = instruction.lds ? emitter.staging : emitter.vector(Slot::dst),
            .offset = instruction.offen || instruction.addr64 ? address + instruction.idxen : emitter.zeros(),
            .index = instruction.idxen ? address : emitter.zeros(),
            .data = {emitter.vector(Slot::data), emitter.vector(Slot::data)},
            .descriptor = emitter.scalar(Slot::resource),
            .scalar_offset = emitter.scalar(Slot::soffset),
            .immediate = instruction.offset,
            .rows = value_rows(emitter),
            .order = emitter.atomic_order,
            .returns = !emitter.row().has(Flag::stores),
            .has_index = instruction.idxen,
            .has_address = instruction.addr64,
            .is_coherent = instruction.glc && !emitter.row().has(Flag::atomic)};
}

void find_lane_places(Context& /*context*/, const Op& op, Files files) {
    for (unsigned lane = 0; lane < wave_size; ++lane)
        (*files[op.as<RowSlot>()])[lane] = (files[m0_slot] & 0xffff) + 4 * lane;
}

// MTBUF ignores the descriptor's DST_SEL, and loads 0 for each absent component, even the fourth.
void use_instruction_format(Emitter& emitter, TypedOperands& operands) {
    const unsigned fields = emitter.instruction().format;
    const ElementFormat format = si_buffer_format(fields & 15, fields >> 4).value_or(ElementFormat{{0}});
    operands.format = format_constant(emitter, operands.buffer.returns ? apply_alpha_erratum(format) : format);
    for (unsigned i = format.components(); operands.buffer.returns && i < operands.buffer.rows; ++i)
        operands.components[i] = component::zero;
}

// No page is ever absent, so the fault status that `tfe` asks for is zero.
void finish_load(Emitter& emitter) {
    const Instruction& instruction = emitter.instruction();
    if (instruction.tfe)
        ops::copy_row(emitter, emitter.vector(Slot::dst) + value_rows(emitter), emitter.zeros(), slots::exec);
    if (!instruction.lds)
        return;
    flows::require_scalars(emitter, Sink::address, {m0_slot, 1}, slots::exec);
    flows::define(emitter, emitter.staging + 1);
    emitter.emit(then_next<find_lane_places>, emitter.staging + 1);
    ops::access_shared(emitter, {.access = &store_access<uint32_t>,
                                 .address = emitter.staging + 1,
                                 .data = {emitter.staging},
                                 .offsets = {instruction.offset},
                                 .limit = emitter.constant(UINT32_MAX),
                                 .size = emitter.lds_bytes});
}

}

void behaviours::buffer_access(Emitter& emitter, const Access& access) {
    BufferOperands operands = addressed(emitter);
    operands.access = &access;
    if (access.kind == Access::Kind::atomic) {
        operands.rows = uint8_t(access.bytes / 4);
        operands.result = operands.data[0];
        operands.data[1] = operands.data[0] + (emitter.row().has(Flag::compares) ? operands.rows : 0);
        operands.returns = emitter.instruction().glc;
    }
    ops::access_buffer(emitter, operands);
    finish_load(emitter);
}

void behaviours::typed_access(Emitter& emitter) {
    TypedOperands operands{addressed(emitter)};
    for (unsigned i = 0; i < operands.rows.size(); ++i) {
        operands.rows[i] = (operands.buffer.returns ? operands.buffer.result : operands.buffer.data[0]) + i;
        operands.components[i] = i < operands.buffer.rows ? uint8_t(i) : uint8_t{component::none};
    }
    if (emitter.row().format == Format::mtbuf)
        use_instruction_format(emitter, operands);
    ops::access_typed(emitter, operands);
    finish_load(emitter);
}

}
