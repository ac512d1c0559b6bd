// The ALU operations that several slots carry out together.

#include "simulator/r600/group.hpp"

namespace lanewise::sim::r600 {
namespace {

void take_share(GroupContext& group, const Member& member) {
    ops::copy_row(group.emitter, *member.result, *member.share, member.result_lanes);
}

// The copy of `member`'s operation in another slot. A group that lacks it has `member` stand in.
const Member& partner(GroupContext& group, const Member& member, unsigned slot) {
    const Member* other = group.in_slot(slot);
    return other && other->alu->op == member.alu->op ? *other : member;
}

void give_share(GroupContext& group, Member& member, unsigned slot, RowSlot row) {
    Member* other = Slot(slot) == member.slot ? &member : group.in_slot(slot);
    if (other && other->alu->op == member.alu->op)
        other->share = row;
}

void link(GroupContext& group, const Member& member, RowSlot to, RowSlot next_result) {
    std::array<RowSlot, 3> sources{};
    const size_t count = member.alu->sources().size();
    for (unsigned i = 0; i < count; ++i)
        sources[i] = group.row_of(member.sources[i], i);
    sources[count] = next_result;
    group.compute(member, to, group.emitter.every_lane, sources);
}

// A chain from w to x, whose last result goes to all four slots.
void reduce(GroupContext& group, Member& member) {
    const float neutral = member.alu->op == AluOp::max4 ? arith::canonical_nan<float> : -0.0F;
    const RowSlot result = group.emitter.temporary();
    RowSlot so_far = group.emitter.row_of_constant(arith::to_bits(neutral));
    for (unsigned slot = channels; slot-- > 0; so_far = result) {
        link(group, partner(group, member, slot), result, so_far);
        give_share(group, member, slot, result);
    }
}

void stage_half(Emitter& emitter, RowSlot to, const Value& half) {
    if (half.constant)
        ops::stage_scalar(emitter, to, emitter.constant(*half.constant));
    else
        ops::stage_row(emitter, to, half.row, half.modifier);
}

// The slots that one operation on doubles takes. The first reads the high halves and the last the low ones.
struct Span {
    unsigned first;
    unsigned count;
};

bool is_transcendental(AluOp op) { return info(op).on(Generation::evergreen).unit == Unit::trans; }

Span span_of(const Member& member) {
    const AluOp op = member.alu->op;
    const unsigned count = is_transcendental(op)                                                 ? 1
                           : op == AluOp::mul_64 || op == AluOp::fma_64 || op == AluOp::frexp_64 ? 4
                                                                                                 : 2;
    return {unsigned(member.slot) / count * count, count};
}

// A transcendental has both halves of its one operand as its two sources.
std::array<RowSlot, 3> stage_doubles(GroupContext& group, const Member& member, const AluHandlers& handlers) {
    const Span span = span_of(member);
    const Member& high = partner(group, member, span.first);
    const Member& low = partner(group, member, span.first + span.count - 1);
    std::array<RowSlot, 3> sources{};
    for (unsigned i = 0; i < (span.count == 1 ? 1 : member.alu->sources().size()); ++i) {
        sources[i] = group.emitter.staging + 2 * i;
        stage_half(group.emitter, sources[i] + handlers.takes_wide[i], high.sources[i]);
        if (handlers.takes_wide[i])
            stage_half(group.emitter, sources[i], low.sources[span.count == 1 ? 1 : i]);
    }
    return sources;
}

// Even slots get the low half of the result and odd ones the high half. The trans slot gets only the high half.
void compute_double(GroupContext& group, Member& member) {
    Emitter& emitter = group.emitter;
    const AluHandlers handlers = handlers_of(emitter.path, member.alu->op);
    const Span span = span_of(member);
    const std::array<RowSlot, 3> sources = stage_doubles(group, member, handlers);
    const RowSlot result = emitter.staging + 6;
    const bool decides = member.row().has(flag::sets_predicate);
    group.compute(member, result, decides ? member.lanes : emitter.every_lane, sources);
    if (decides)
        write_predicate_result(group, result, emitter.every_lane);
    const AluInstruction& first = *partner(group, member, span.first).alu;
    if (handlers.gives_wide || first.op == AluOp::flt64_to_flt32)
        ops::modify_output(emitter,
                           {result, emitter.every_lane, uint8_t(first.omod), first.clamp, handlers.gives_wide});
    for (unsigned i = 0; i < span.count; ++i)
        give_share(group, member, span.first + i,
                   result + (handlers.gives_wide && ((span.first + i) % 2 == 1 || member.slot == Slot::t)));
    if (first.op == AluOp::frexp_64) {
        const RowSlot exponent = emitter.temporary();
        group.help(Helper::exponent, exponent, emitter.every_lane, sources);
        give_share(group, member, 0, emitter.zeros());
        give_share(group, member, 1, exponent);
    }
}

}

void behaviours::chained(GroupContext& group, Member& member) {
    if (member.row().has(flag::reduces)) {
        if (!member.share)
            reduce(group, member);
        return take_share(group, member);
    }
    const Member* next = member.slot < Slot::w ? group.in_slot(unsigned(member.slot) + 1) : nullptr;
    link(group, member, *member.result, next && next->result ? *next->result : group.emitter.zeros());
}

// The slots' first sources are the direction's z, z, x and y.
void behaviours::cube(GroupContext& group, Member& member) {
    const auto coordinate = [&](Slot slot, unsigned staging_row) {
        return group.row_of(partner(group, member, unsigned(slot)).sources[0], staging_row);
    };
    group.help(Helper(unsigned(Helper::cube_t) + unsigned(member.slot)), *member.result, member.result_lanes,
               {coordinate(Slot::z, 0), coordinate(Slot::w, 1), coordinate(Slot::x, 2)});
}

void behaviours::double_precision(GroupContext& group, Member& member) {
    if (!member.share)
        compute_double(group, member);
    take_share(group, member);
}

}
