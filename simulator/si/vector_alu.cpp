// Chooses the handler for a vector ARITH instruction, and says where its operands are.

#include "simulator/si/behaviours.hpp"
#include "simulator/si/vector_handlers.hpp"

namespace lanewise::sim::si {
namespace {

bool is_plain_scalar(const Emitter& emitter, Slot slot) {
    return emitter.row().profile[slot] && !emitter.instruction()[slot].is_vgpr() &&
           emitter.modifier_of(slot) == InputModifier{};
}

// The sources in the order that the function takes them. Those that commute put an SGPR first, where it needs no row.
std::array<Slot, 3> source_order(const Emitter& emitter) {
    const auto is_register = [&](Slot slot) { return is_plain_scalar(emitter, slot) && !emitter.constant_in(slot); };
    if (emitter.row().has(Flag::reversed) ||
        (emitter.row().has(Flag::commutes) && is_register(Slot::src1) && !is_register(Slot::src0)))
        return {Slot::src1, Slot::src0, Slot::src2};
    return {Slot::src0, Slot::src1, Slot::src2};
}

void emit_arithmetic(Emitter& emitter, const AluForms& forms) {
    const Profile& profile = emitter.row().profile;
    const std::array<Slot, 3> order = source_order(emitter);
    Handler handler = forms.with_rows;
    AluOperands operands{.dst = emitter.vector(Slot::dst), .mask_in = emitter.scalar(vcc)};
    for (int i = 0; i < int(order.size()); ++i) {
        if (i == forms.uniform_operand && is_plain_scalar(emitter, order[i])) {
            handler = forms.with_uniform;
            operands.uniform = emitter.scalar(order[i]);
        } else if (profile[order[i]].accepts == Accepts::lane_mask) {
            operands.mask_in = emitter.scalar(order[i]);
        } else { // after the last source comes a tied destination
            operands.src[i] = profile[order[i]] ? emitter.vector_source(order[i]) : operands.dst;
        }
    }
    operands.mask_out = emitter.scalar(emitter.instruction()[profile[Slot::carry] ? Slot::carry : Slot::dst]);
    ops::compute(emitter, forms, handler, operands);
}

OutputModifiers output_modifiers(const Emitter& emitter, RowSlot rows) {
    return {rows,
            slots::exec,
            uint8_t(emitter.instruction().omod),
            emitter.instruction().clamp,
            emitter.row().profile[Slot::dst].type == Type::f64,
            !emitter.listing.header().predates_errata};
}

// The modifiers act on the float, before it is rounded to a half.
void emit_modified_half(Emitter& emitter, const AluForms& forms) {
    ops::stage_row(emitter, emitter.staging, emitter.vector_source(Slot::src0));
    ops::modify_output(emitter, output_modifiers(emitter, emitter.staging));
    ops::compute(emitter, forms, forms.with_rows, {emitter.vector(Slot::dst), {emitter.staging}});
}

}

void behaviours::vector_arithmetic(Emitter& emitter) {
    const Instruction& instruction = emitter.instruction();
    const Profile& profile = emitter.row().profile;
    const auto handlers_of = emitter.row().format == Format::vopc ? compare_handlers : arithmetic_handlers;
    const VectorHandlers handlers = handlers_of(emitter.path, instruction.opcode);
    const bool skips_carry = emitter.carry_is_unread && handlers.without_carry.with_rows;
    if (profile[Slot::dst].type == Type::f16 && has_modifiers(instruction))
        return emit_modified_half(emitter, handlers.exact);
    emit_arithmetic(emitter, skips_carry ? handlers.without_carry : handlers.exact);
    if (is_float(profile[Slot::dst].type))
        ops::modify_output(emitter, output_modifiers(emitter, emitter.vector(Slot::dst)));
    if (profile.writes.exec)
        ops::copy_pair(emitter, slots::exec, emitter.scalar(instruction.dst));
}

}
