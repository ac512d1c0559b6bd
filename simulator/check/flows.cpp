#include "simulator/check/flows.hpp"

#include "simulator/check/plan.hpp"
#include "simulator/engine/kernel.hpp"
#include "simulator/graphics/texture_unit.hpp"

#include <algorithm>

namespace lanewise::sim {
namespace {

using Kind = CheckPlan::Use::Kind;

template <class Operands, void (*Work)(const Tracker&, const Operands&)>
void tracked(Context& context, const Op* op, Files files) {
    Work({context, *op, files}, op->as<Operands>());
    [[clang::musttail]] return run_next(context, op, files);
}

// A summary knows only EXEC, so it cannot stand for an op that acts in other lanes.
template <auto Work, class Operands>
CheckPlan& emit(Builder& builder, const Operands& operands, ScalarSlot lanes = slots::exec) {
    builder.emit(tracked<Operands, Work>, operands);
    builder.checks->note(lanes == slots::exec ? Kind::summarised : Kind::fence);
    return *builder.checks;
}

struct AluFlow {
    AluOperands operands;
    AluShape shape;
};

uint64_t join(uint32_t low, uint32_t high) { return low | uint64_t{high} << 32; }

uint64_t undefined_in_lane(const Tracker& tracker, const AluFlow& flow, unsigned lane) {
    const auto& [operands, shape] = flow;
    const Files files = tracker.files;
    std::array<uint64_t, 3> values{}, undefined{};
    for (int i = 0; i < 3; ++i) {
        const RowSlot row = operands.src[i];
        if (i == shape.uniform_operand) {
            values[i] = files[operands.uniform];
            undefined[i] = tracker.shadow.scalars[operands.uniform];
        } else if (shape.dwords[i] != 0) {
            const bool is_wide = shape.dwords[i] == 2;
            values[i] = join((*files[row])[lane], is_wide ? files[row][1][lane] : 0);
            undefined[i] = join(tracker.bits(row, lane), is_wide ? tracker.bits(row + 1, lane) : 0);
        }
    }
    if (shape.reads_mask) {
        values[2] = files.pair(operands.mask_in) >> lane & 1;
        undefined[2] = tracker.read_scalar(operands.mask_in, 2).mask >> lane & 1;
    }
    const uint64_t reached = probe_result(shape.probe, values, undefined);
    return shape.moves_bits || reached == 0 ? reached : UINT64_MAX;
}

[[gnu::noinline]] void follow_bits(const Tracker& tracker, const AluFlow& flow, LaneMask lanes, const Taint& taint) {
    Row halves[2]{};
    for (const unsigned lane : EachLane{taint.mask})
        set_lane(halves, lane, undefined_in_lane(tracker, flow, lane));
    for (unsigned i = 0; i < flow.shape.result_dwords; ++i)
        tracker.write_bits(flow.operands.dst + i, lanes, halves[i], taint.origin);
}

void follow_alu(const Tracker& tracker, const AluFlow& flow) {
    const auto& [operands, shape] = flow;
    const LaneMask lanes = tracker.files.pair(operands.lanes);
    Taint taint;
    for (int i = 0; i < 3; ++i) {
        if (i == shape.uniform_operand && tracker.shadow.scalars[operands.uniform] != 0)
            taint |= {lanes, tracker.read_scalar(operands.uniform).origin};
        for (unsigned part = 0; i != shape.uniform_operand && part < shape.dwords[i]; ++part)
            taint |= tracker.read(operands.src[i] + part, lanes);
    }
    if (shape.reads_mask) {
        const Taint mask = tracker.read_scalar(operands.mask_in, 2);
        taint |= {mask.mask & lanes, mask.origin};
    }
    if (taint && shape.probe)
        return follow_bits(tracker, flow, lanes, taint);
    for (unsigned i = 0; i < shape.result_dwords; ++i)
        tracker.write(operands.dst + i, lanes, taint);
    if (shape.writes_mask)
        tracker.write_scalar(operands.mask_out, 2, taint);
}

void follow_copy(const Tracker& tracker, const AluOperands& operands) {
    flows::move_lanes(tracker, operands.dst, operands.src[0], tracker.files.pair(operands.lanes));
}

uint64_t value_in(Files files, ScalarRange range) {
    return range.dwords == 2 ? files.pair(range.first) : range.dwords == 1 ? files[range.first] : 0;
}

// A test for zero is decided by any defined bit that is set.
bool hides_zero(uint64_t value, uint64_t undefined) { return undefined != 0 && (value & ~undefined) == 0; }

void follow_scalar(const Tracker& tracker, const ScalarFlow& flow) {
    std::array<uint64_t, 3> values{}, undefined{};
    Taint taint;
    for (size_t i = 0; i < flow.sources.size() && flow.sources[i].dwords != 0; ++i) {
        const Taint source = tracker.read_scalar(flow.sources[i].first, flow.sources[i].dwords);
        values[i] = value_in(tracker.files, flow.sources[i]);
        undefined[i] = source.mask;
        taint |= source;
    }
    bool hides_scc = bool(taint);
    if (taint) {
        const uint64_t width = flow.result.dwords == 2 ? UINT64_MAX : UINT32_MAX;
        taint.mask = (flow.probe ? probe_result(flow.probe, values, undefined) : UINT64_MAX) & width;
        if (flow.probe && flow.scc == ScalarFlow::Scc::result_is_not_zero)
            hides_scc = hides_zero(flow.probe(values[0], values[1], values[2]) & width, taint.mask);
    }
    if (flow.scc != ScalarFlow::Scc::kept)
        tracker.write_scalar(slots::scc, 1, {hides_scc && flow.result.first != slots::exec, taint.origin});
    if (flow.result.dwords != 0)
        tracker.write_scalar(flow.result.first, flow.result.dwords, taint);
}

struct RowRange {
    RowSlot first;
    unsigned count;
    ScalarSlot lanes;
    Sink sink = Sink::store;
    uint32_t bits = UINT32_MAX;
};

void define_rows(const Tracker& tracker, const RowRange& range) {
    for (unsigned i = 0; i < range.count; ++i)
        tracker.write(range.first + i, tracker.files.pair(range.lanes));
}

void define_range(const Tracker& tracker, const ScalarRange& range) { tracker.write_scalar(range.first, range.dwords); }

void require_rows(const Tracker& tracker, const RowRange& range) {
    for (unsigned i = 0; i < range.count; ++i) {
        Taint taint = tracker.read(range.first + i, tracker.files.pair(range.lanes));
        for (const unsigned lane : EachLane{range.bits == UINT32_MAX ? 0 : taint.mask})
            taint.mask &= (tracker.bits(range.first + i, lane) & range.bits) == 0 ? ~lane_bit(lane) : all_lanes;
        tracker.require(taint, range.sink);
    }
}

struct ScalarNeed {
    ScalarRange range;
    Sink sink;
    std::optional<ScalarSlot> lanes;
    std::optional<ScalarSlot> repair;
};

void require_range(const Tracker& tracker, const ScalarNeed& need) {
    const LaneMask lanes = need.lanes ? tracker.files.pair(*need.lanes) : 0;
    for (unsigned i = 0; i < need.range.dwords && (!need.lanes || lanes != 0); ++i) {
        const Taint taint = tracker.read_scalar(need.range.first + i);
        if (!taint)
            continue;
        tracker.report(taint.origin, lanes, need.sink);
        std::fill_n(&tracker.shadow.scalars[need.range.first], need.range.dwords, 0);
        if (need.repair)
            tracker.files[need.range.first] = tracker.files[*need.repair];
    }
}

void require_lanes(const Tracker& tracker, const ScalarNeed& need) {
    tracker.require(tracker.read_scalar(need.range.first, 2), need.sink);
}

void require_test(const Tracker& tracker, const ScalarRange& range) {
    const Taint taint = tracker.read_scalar(range.first, range.dwords);
    if (hides_zero(value_in(tracker.files, range), taint.mask))
        tracker.report(taint.origin, range.dwords == 2 ? taint.mask : 0, Sink::branch);
}

struct LaneMove {
    RowSlot row;
    ScalarSlot scalar;
    std::optional<ScalarSlot> select;

    unsigned lane(Files files) const {
        return select ? files[*select] % wave_size : files.exec() == 0 ? 0 : first_lane(files.exec());
    }
};

void follow_lane_read(const Tracker& tracker, const LaneMove& move) {
    const unsigned lane = move.lane(tracker.files);
    if (const Taint select = move.select ? tracker.read_scalar(*move.select) : Taint{})
        return tracker.write_scalar(move.scalar, 1, {UINT32_MAX, select.origin});
    const Origin origin = tracker.read_across(move.row, lane_bit(lane)).origin;
    tracker.write_scalar(move.scalar, 1, {tracker.bits(move.row, lane), origin});
}

// A register that holds spilled scalars is written a lane at a time, so none of its values counts as older.
void follow_lane_write(const Tracker& tracker, const LaneMove& move) {
    const unsigned lane = move.lane(tracker.files);
    const Taint taint = tracker.read_scalar(move.scalar);
    Row undefined;
    undefined[lane] = uint32_t(taint.mask);
    tracker.write_bits(move.row, lane_bit(lane), undefined, taint.origin);
    if (!tracker.shadow.latest.empty())
        tracker.shadow.latest[move.row.index()] = {};
}

void follow_shuffle(const Tracker& tracker, const flows::Shuffle* const& given) {
    using Idle = flows::Shuffle::Idle;
    const flows::Shuffle& shuffle = *given;
    const LaneMask exec = tracker.files.exec();
    const LaneMask idle = shuffle.idle == Idle::its_register ? 0 : ~exec;
    if (idle == 0 && tracker.shadow.lanes[shuffle.from.index()] == 0 && tracker.shadow.latest.empty())
        return tracker.write(shuffle.to, exec);
    LaneMask wanted = 0;
    for (const unsigned lane : EachLane{exec})
        wanted |= lane_bit(shuffle.source_lanes[lane]);
    Taint source = tracker.read_across(shuffle.from, wanted & ~idle);
    if (const LaneMask dead = wanted & idle; dead != 0 && shuffle.idle == Idle::undefined)
        source |= {dead, {Origin::Kind::idle_lane, uint8_t(first_lane(dead)), tracker.op.position}};
    Taint taint{0, source.origin};
    for (const unsigned lane : EachLane{source ? exec : 0})
        taint.mask |= (source.mask >> shuffle.source_lanes[lane] & 1) << lane;
    tracker.write(shuffle.to, exec, taint);
}

}

bool flows::are_tracked(const Builder& builder) { return builder.checks && builder.checks->setup.tracks_values; }

void flows::compute(Builder& builder, const AluShape& shape, const AluOperands& operands) {
    if (!are_tracked(builder))
        return;
    AluFlow flow{operands, shape};
    flow.operands.lanes = builder.checks->lanes_that_count(operands.lanes);
    CheckPlan& plan = emit<follow_alu>(builder, flow, flow.operands.lanes);
    for (int i = 0; i < 3; ++i) {
        if (i == shape.uniform_operand)
            plan.note(Kind::reads_scalar, operands.uniform);
        else
            plan.note(Kind::reads_row, operands.src[i].index(), shape.dwords[i]);
    }
    plan.note(Kind::reads_scalar, operands.mask_in, shape.reads_mask ? 2 : 0);
    plan.note(Kind::writes_row, operands.dst.index(), shape.result_dwords);
    plan.note(Kind::writes_scalar, operands.mask_out, shape.writes_mask ? 2 : 0);
}

void flows::copy(Builder& builder, RowSlot to, RowSlot from, ScalarSlot lanes) {
    if (!are_tracked(builder))
        return;
    lanes = builder.checks->lanes_that_count(lanes);
    CheckPlan& plan = emit<follow_copy>(builder, AluOperands{to, {from}, lanes}, lanes);
    plan.note(Kind::reads_row, from.index());
    plan.note(Kind::writes_row, to.index());
}

void flows::broadcast(Builder& builder, RowSlot to, ScalarSlot from) {
    const Probe same = [](uint64_t value, uint64_t, uint64_t) { return value; };
    compute(builder, {.probe = same, .dwords = {1}, .result_dwords = 1, .uniform_operand = 0, .moves_bits = true},
            {.dst = to, .uniform = from});
}

void flows::compute_scalar(Builder& builder, const ScalarFlow& flow) {
    if (!are_tracked(builder))
        return;
    CheckPlan& plan = emit<follow_scalar>(builder, flow);
    for (const ScalarRange source : flow.sources)
        plan.note(Kind::reads_scalar, source.first, source.dwords);
    plan.note(Kind::writes_scalar, flow.result.first, flow.result.dwords);
    plan.note(Kind::writes_scalar, slots::scc, flow.scc == ScalarFlow::Scc::kept ? 0 : 1);
}

void flows::define(Builder& builder, RowSlot first, unsigned count, ScalarSlot lanes) {
    if (are_tracked(builder) && count != 0)
        emit<define_rows>(builder, RowRange{first, count, lanes}, lanes).note(Kind::writes_row, first.index(), count);
}

void flows::define_scalars(Builder& builder, ScalarRange range) {
    if (are_tracked(builder))
        emit<define_range>(builder, range).note(Kind::writes_scalar, range.first, range.dwords);
}

// All lanes that a predicate picks are active, so a summary that holds for EXEC holds for them.
void flows::require(Builder& builder, Sink sink, RowSlot first, unsigned count, ScalarSlot lanes, uint32_t bits) {
    if (are_tracked(builder))
        emit<require_rows>(builder, RowRange{first, count, lanes, sink, bits})
            .note(Kind::reads_row, first.index(), count);
}

void flows::require_mask(Builder& builder, Sink sink, ScalarSlot mask) {
    if (are_tracked(builder))
        emit<require_lanes>(builder, ScalarNeed{{mask, 2}, sink}).note(Kind::reads_scalar, mask, 2);
}

void flows::require_condition(Builder& builder, Condition condition) {
    const ScalarRange range{condition.tested, uint8_t(condition.is_mask ? 2 : 1)};
    if (are_tracked(builder) && condition.tested != slots::exec)
        emit<require_test>(builder, range).note(Kind::reads_scalar, range.first, range.dwords);
}

void flows::require_scalars(Builder& builder, Sink sink, ScalarRange range, std::optional<ScalarSlot> lanes,
                            std::optional<ScalarSlot> repair) {
    if (are_tracked(builder) && range.first < slots::reset_count)
        emit<require_range>(builder, ScalarNeed{range, sink, lanes, repair})
            .note(Kind::reads_scalar, range.first, range.dwords);
}

void flows::read_lane(Builder& builder, ScalarSlot to, RowSlot from, std::optional<ScalarSlot> select) {
    if (!are_tracked(builder))
        return;
    emit<follow_lane_read>(builder, LaneMove{from, to, select}).reads_across_lanes = true;
    fence(builder);
}

void flows::write_lane(Builder& builder, RowSlot to, ScalarSlot from, ScalarSlot select) {
    if (!are_tracked(builder))
        return;
    require_scalars(builder, Sink::index, {select, 1});
    emit<follow_lane_write>(builder, LaneMove{to, from, select});
    fence(builder);
}

void flows::shuffle(Builder& builder, const Shuffle& shuffle) {
    if (!are_tracked(builder))
        return;
    emit<follow_shuffle>(builder, builder.keep(shuffle)).reads_across_lanes = true;
    fence(builder);
}

void flows::fence(Builder& builder) {
    if (are_tracked(builder))
        builder.checks->note(Kind::fence);
}

void flows::move_lanes(const Tracker& tracker, RowSlot to, RowSlot from, LaneMask lanes) {
    const Taint taint = tracker.read(from, lanes);
    if (!taint || tracker.shadow.origins.empty() || (tracker.shadow.partial[from.index()] & taint.mask) == 0)
        return tracker.write(to, lanes, taint);
    Row undefined;
    for (const unsigned lane : EachLane{lanes})
        undefined[lane] = tracker.bits(from, lane);
    tracker.write_bits(to, lanes, undefined, taint.origin);
}

void flows::use_texture(Builder& builder) {
    fence(builder);
    if (builder.checks)
        builder.checks->reads_across_lanes = true;
}

void flows::write_result(const Tracker& tracker, const Row& row, const Taint& taint) {
    if (tracker.context.kernel.translation.checks.tracks_values)
        tracker.write(tracker.slot_of(&row), tracker.files.exec(), taint);
}

// Any place in an image is safe to read, so an undefined one only makes the texel undefined.
Taint flows::follow_request(const Tracker& tracker, const TextureRequest& request) {
    using enum TextureRequest::Kind;
    if (!tracker.context.kernel.translation.checks.tracks_values)
        return {};
    const auto is_in_wave = [&](const Row* row) {
        return uintptr_t(row) - uintptr_t(tracker.files.vectors) < tracker.shadow.lanes.size() * sizeof(Row);
    };
    Taint taint;
    const auto read = [&](const Row* row) {
        if (row && is_in_wave(row) && (tracker.shadow.lanes[tracker.slot_of(row).index()] & request.lanes) != 0)
            taint |= tracker.read(tracker.slot_of(row), request.lanes);
    };
    for (const Row* row : {request.layer, request.level, request.bias, request.min_level, request.reference})
        read(row);
    for (const auto* rows : {&request.coordinates, &request.offsets, &request.gradients[0], &request.gradients[1]})
        std::ranges::for_each(*rows, read);
    if (request.kind == store || request.kind == atomic) {
        tracker.require(taint, Sink::address);
        taint = {};
        read(request.data[0]); // the format may have no others
        tracker.require(taint, Sink::store);
        return {};
    }
    const bool takes_differences =
        (request.kind == sample || request.kind == level_of_detail) && !request.level && !request.gradients[0][0];
    for (const Row* row : request.coordinates) {
        if (!takes_differences || !is_in_wave(row))
            continue;
        // The last lane of a quad takes no part in coarse differences.
        const LaneMask corners = arith::whole_quads(request.lanes) & 0x7777'7777'7777'7777;
        const Taint across = tracker.read_across(tracker.slot_of(row), corners);
        if (across)
            taint |= {arith::whole_quads(across.mask) & request.lanes, across.origin};
    }
    return taint;
}

}
