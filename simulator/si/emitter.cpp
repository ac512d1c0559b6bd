#include "simulator/check/flows.hpp"
#include "simulator/engine/kernel.hpp"
#include "simulator/si/behaviours.hpp"

namespace lanewise::sim::si {
namespace {

void test_for_zero(Context& /*context*/, const Op& op, Files files) {
    const auto& [flag, mask] = op.as<std::array<ScalarSlot, 2>>();
    files[flag] = files.pair(mask) == 0;
}

unsigned source_number(Slot slot) { return unsigned(slot) - unsigned(Slot::src0); }

}

const Listing& listing_of(const Context& context) {
    return static_cast<const Listing&>(*context.kernel.translation.code);
}

ScalarSlot Emitter::scalar(Slot slot) {
    const Operand operand = instruction()[slot];
    if (const std::optional<uint64_t> bits = constant_in(slot))
        return constant(*bits);
    if (operand == lds_direct) {
        emit_direct_read(*this);
        return passing_slot;
    }
    if (operand != vccz && operand != execz)
        return operand == scc ? scc_slot : scalar(operand);
    const ScalarSlot flag = operand == vccz ? vccz_slot : execz_slot;
    const Probe is_zero = [](uint64_t mask, uint64_t, uint64_t) { return uint64_t{mask == 0}; };
    flows::compute_scalar(*this, {{flag, 1}, {{{scalar(operand == vccz ? vcc : exec), 2}}}, is_zero});
    emit(then_next<test_for_zero>, std::array{flag, scalar(operand == vccz ? vcc : exec)});
    return flag;
}

std::optional<uint64_t> Emitter::constant_in(Slot slot) const {
    const Operand operand = instruction()[slot];
    if (!operand.is_inline_constant() && operand != literal)
        return std::nullopt;
    return constant_bits(operand, row().profile[slot].type, instruction().literal);
}

RowSlot Emitter::vector(Slot slot) const {
    const Operand operand = instruction()[slot];
    return operand.is_vgpr() ? register_row(operand.index()) : RowSlot{};
}

InputModifier Emitter::modifier_of(Slot slot) const {
    return InputModifier::of(arith::bit_is_set<uint32_t>(instruction().abs, source_number(slot)),
                             arith::bit_is_set<uint32_t>(instruction().neg, source_number(slot)),
                             row().profile[slot].type == Type::f16 ? 0x8000 : 0x80000000);
}

RowSlot Emitter::vector_source(Slot slot) {
    const bool is_vgpr = instruction()[slot].is_vgpr();
    const InputModifier modifier = modifier_of(slot);
    if (is_vgpr && modifier == InputModifier{})
        return vector(slot);
    const RowSlot rows = staging + 2 * source_number(slot);
    const unsigned dwords = row().profile[slot].dwords;
    if (const std::optional<uint64_t> bits = constant_in(slot); bits && dwords == 1)
        return ops::constant_source(*this, modifier(uint32_t(*bits)), rows);
    for (unsigned i = 0; i < dwords; ++i) {
        if (is_vgpr)
            ops::stage_row(*this, rows + i, vector(slot) + i, i + 1 == dwords ? modifier : InputModifier{});
        else
            ops::stage_scalar(*this, rows + i, scalar(slot) + i, i + 1 == dwords ? modifier : InputModifier{});
    }
    return rows;
}

}
