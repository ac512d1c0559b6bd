// Interpolation and exports.

#include "simulator/graphics/stage_io.hpp"

#include "simulator/si/behaviours.hpp"
#include "simulator/si/errata.hpp"
#include "simulator/si/vector_handlers.hpp"

namespace lanewise::sim::si {
namespace {

RowSlot parameter(Emitter& emitter, Parameters::Which which, unsigned staging_row) {
    const Instruction& instruction = emitter.instruction();
    const RowSlot row = emitter.staging + staging_row;
    ops::load_parameter(emitter, {row, m0_slot, instruction.attribute, instruction.channel, which});
    return row;
}

}

void behaviours::interpolate(Emitter& emitter) {
    const Instruction& instruction = emitter.instruction();
    const RowSlot dst = emitter.vector(Slot::dst);
    if (instruction.opcode == Opcode::v_interp_mov_f32)
        return ops::copy_row(emitter, dst, parameter(emitter, Parameters::Which(instruction.immediate % 3), 0),
                             slots::exec);
    const bool is_first = instruction.opcode == Opcode::v_interp_p1_f32;
    const RowSlot slope = parameter(emitter, is_first ? Parameters::p10 : Parameters::p20, 0);
    const RowSlot start = is_first ? parameter(emitter, Parameters::p0, 1) : dst;
    ops::compute_exactly(emitter, arithmetic_handlers(emitter.path, Opcode::v_mad_f32).exact,
                         AluOperands{dst, {slope, emitter.vector(Slot::src0), start}});
}

void behaviours::export_values(Emitter& emitter) {
    const Instruction& instruction = emitter.instruction();
    ExportOperands operands{.target = instruction.target,
                            .is_compressed = instruction.compressed,
                            .tells_survivors = instruction.valid_mask};
    const bool is_dropped = is_dropped_export(emitter.listing, instruction);
    for (size_t channel = 0; channel < operands.rows.size() && !is_dropped; ++channel) {
        if (const Operand source = instruction.src[channel]; !source.is_none())
            operands.rows[channel] = emitter.register_row(source.index());
    }
    ops::export_rows(emitter, operands);
}

}
