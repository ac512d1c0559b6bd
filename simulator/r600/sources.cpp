// Finds an ALU instruction's sources.

#include "isa/r600/abi.hpp"
#include "isa/r600/printer.hpp"
#include "simulator/lanes/access.hpp"
#include "simulator/r600/group.hpp"
#include "simulator/stepper.hpp"

#include <algorithm>

namespace lanewise::sim::r600 {
namespace {

constexpr uint32_t constant_bytes = 4 * channels;

Value constant_value(uint32_t bits) { return {.constant = bits}; }

struct PastBank {
    uint32_t offset;
    uint32_t size;
};

void report_past_bank(Context& context, const Op& op, Files files) {
    if (files.exec() != 0)
        context.report_past_buffer(op, files.exec(), op.as<PastBank>().offset, op.as<PastBank>().size, false);
}

// The constant cache keeps a dispatch's constants as they were at its start, so most are known here.
Value read_constant_now(Emitter& emitter, const BoundBuffer& bank, uint32_t offset) {
    const Region region = emitter.memory.region_at(bank.address + offset);
    if (offset < bank.bytes && region.size != 0)
        return constant_value(read_unaligned<uint32_t>(region.host(bank.address + offset)));
    emitter.emit(then_next<report_past_bank>, PastBank{offset, bank.bytes});
    return constant_value(0);
}

Value read_constant(Emitter& emitter, const AluInstruction& alu, Source source) {
    const bool is_in_file = source.is_file_constant();
    const KcacheLock lock =
        is_in_file ? KcacheLock{.bank = abi::constant_file_bank} : emitter.clause.locks[source.kcache_set()];
    if (!is_in_file && source.kcache_index() >= locked_constants(lock))
        return constant_value(0);
    const BufferSlots bank =
        emitter.buffer(BufferKind::bank, lock.bank, is_in_file ? 0 : emitter.clause.bank_index[source.kcache_set()]);
    const unsigned number =
        is_in_file ? source.selector - sel::first_file_constant : lock.line * kcache_line + source.kcache_index();
    const uint32_t offset = number * constant_bytes + 4 * source.channel;
    const bool follows_loop = lock.mode == KcacheLock::Mode::loop_relative;
    if (bank.bound && !source.relative && !follows_loop)
        return read_constant_now(emitter, *bank.bound, offset);
    if (follows_loop && source.relative && alu.uses_address_register())
        ops::refuse(emitter, "a constant that follows both AR and the loop index");
    const RowSlot index =
        source.relative ? index_row(emitter, alu) : emitter.loop_index_if(follows_loop).value_or(emitter.zeros());
    const RowSlot row = emitter.temporary();
    ops::scale_index(emitter, row, index, emitter.constants({constant_bytes, UINT32_MAX}));
    BufferOperands load = emitter.access_at(bank, row, offset);
    load.access = &load_access<uint32_t>;
    load.result = row;
    load.returns = true;
    ops::access_buffer(emitter, load);
    return {row};
}

// A workgroup runs as if it were alone on the chip, so its waves' hardware numbers are their numbers within it.
Value read_hardware_value(Emitter& emitter, Source source) {
    switch (source.selector) {
    case sel::time_high:
    case sel::time_low:
        ops::read_clock(emitter, spare_slot);
        return {emitter.row_of_scalar(spare_slot + (source.selector == sel::time_high))};
    case sel::mask_high: return {emitter.row_of_scalar(slots::exec + 1)};
    case sel::mask_low: return {emitter.row_of_scalar(slots::exec)};
    case sel::hw_wave_id:
    case sel::wave_id_in_group: return {emitter.row_of_scalar(slots::wave_index)};
    case sel::alu_odd: {
        const RowSlot row = emitter.temporary();
        ops::stage_scalar(emitter, row, slots::wave_index, {.keep = 1});
        return {row};
    }
    case sel::loop_index: return {emitter.row_of_scalar(loop_index_slot)};
    case sel::waves_in_group: return constant_value(emitter.launch.waves_per_group());
    case sel::double_one_high: return constant_value(uint32_t(arith::to_bits(1.0) >> 32));
    case sel::double_half_high: return constant_value(uint32_t(arith::to_bits(0.5) >> 32));
    case sel::double_one_low:
    case sel::double_half_low:
    case sel::simd_id:
    case sel::se_id:
    case sel::hw_group_id: return constant_value(0);
    default: break;
    }
    // A selector with no name has been reported as reserved.
    if (source.selector >= sel::first_parameter ||
        std::ranges::contains(named_selectors(), source.selector, &NamedSelector::selector))
        ops::refuse(emitter, "the operand " + print(source));
    return constant_value(0);
}

// What the rules forbid, such as reading an empty queue, gives zero.
Value read_unmodified(Emitter& emitter, const Group& group, const Member& member, Source source) {
    const ClauseState& clause = emitter.clause;
    if (source.is_gpr()) {
        const auto index = source.relative ? std::optional(index_row(emitter, *member.alu)) : std::nullopt;
        return {emitter.read_gpr(source.selector, source.channel, index, member.lanes)};
    }
    if (source.is_kcache() || source.is_file_constant())
        return read_constant(emitter, *member.alu, source);
    if (source.selector == sel::literal)
        return constant_value(group.literals[source.channel]);
    if (source.is_constant())
        return constant_value(inline_constant_bits[source.selector - sel::zero]);
    if (source.is_forwarded()) {
        const auto row = clause.forwarded[source.selector == sel::ps ? size_t(Slot::t) : source.channel];
        return row ? Value{*row} : constant_value(0);
    }
    // An interpolation finds its parameter itself.
    if (source.selector >= sel::first_parameter && member.alu->op >= AluOp::interp_xy &&
        member.alu->op <= AluOp::interp_load_p20)
        return constant_value(0);
    if (source.is_queue()) {
        const std::deque<RowSlot>& queue = clause.queues[(source.selector - sel::queue_a) % 2];
        return queue.empty() ? constant_value(0) : Value{queue.front()};
    }
    return read_hardware_value(emitter, source);
}

}

RowSlot index_row(Emitter& emitter, const AluInstruction& alu) {
    if (alu.index_mode == IndexMode::global || alu.index_mode == IndexMode::global_ar_x)
        ops::refuse(emitter, "indexing the GPRs that all waves share");
    return alu.index_mode == IndexMode::loop ? emitter.row_of_scalar(loop_index_slot)
                                             : emitter.address_row(alu.address_channel_used());
}

Value resolve_source(Emitter& emitter, const Group& group, const Member& member, Source source) {
    Value value = read_unmodified(emitter, group, member, source);
    const InputModifier modifier = InputModifier::of(source.absolute, source.negate);
    if (value.constant)
        value.constant = modifier(*value.constant);
    else
        value.modifier = modifier;
    return value;
}

}
