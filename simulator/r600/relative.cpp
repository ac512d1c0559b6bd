// Operands that AR or the loop index moves. Each lane has its own AR, but all of them mostly agree.

#include "simulator/check/flows.hpp"
#include "simulator/lanes/per_path.hpp"
#include "simulator/r600/emitter.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simulator/r600/relative.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which includes this file again for each path.
#include "simulator/lanes/access-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lanewise::sim::r600::HWY_NAMESPACE {
namespace {

using namespace sim::HWY_NAMESPACE;

HWY_NOINLINE void report_index(Context& context, const Op& op, LaneMask lanes, int32_t gpr) {
    if (Finding* finding = context.is_checking() ? context.report(op, Rule::out_of_range, lanes) : nullptr) {
        finding->message = std::format("{} reaches R{} through its index, but the wave has only R0 to R{}",
                                       context.name(op), gpr, op.as<RelativeOperands>().gprs - 1);
        finding->fix = "check the index, or raise the program's register count";
    }
}

// Past the allocation the hardware reads R0 and writes nothing.
template <bool Writes>
HWY_NOINLINE void move_each(Context& context, const Op& op, Files files) {
    const auto operands = op.as<RelativeOperands>();
    const Row& indices = *files[operands.index];
    Row& row = *files[operands.row];
    LaneMask outside = 0;
    for (const unsigned lane : EachLane{files.pair(operands.lanes)}) {
        const uint32_t gpr = operands.gpr + indices[lane];
        const bool is_inside = gpr < operands.gprs;
        uint32_t& place = files.vectors[(is_inside ? gpr : 0) * channels + operands.channel][lane];
        if (!Writes)
            row[lane] = place;
        else if (is_inside)
            place = row[lane];
        outside |= is_inside ? 0 : lane_bit(lane);
    }
    if (outside != 0)
        report_index(context, op, outside, int32_t(operands.gpr + indices[first_lane(outside)]));
}

// To the host, the registers are an array like any other.
template <bool Writes>
HWY_NOINLINE HWY_FLATTEN void move_apart(Context& context, const Op& op, Files files) {
    const auto operands = op.as<RelativeOperands>();
    const Row& indices = *files[operands.index];
    Row offsets;
    for (unsigned lane = 0; lane < wave_size; ++lane) {
        const uint32_t gpr = std::min(operands.gpr + indices[lane], operands.gprs);
        offsets[lane] = (gpr * channels + operands.channel) * uint32_t{sizeof(Row)} + 4 * lane;
    }
    const DwordTransfer<1, std::conditional_t<Writes, const Row, Row>> transfer{
        {reinterpret_cast<char*>(files.vectors)},
        {files[operands.row]},
        offsets,
        RowSlot::at(size_t{operands.gprs} * channels).bytes - 4};
    if (!transfer_each(transfer, files.pair(operands.lanes)))
        move_each<Writes>(context, op, files);
}

template <bool Writes>
HWY_INLINE bool move_together(const RelativeOperands& operands, Files files) {
    const LaneMask lanes = files.pair(operands.lanes);
    if (lanes == 0)
        return true;
    const Row& indices = *files[operands.index];
    const uint32_t index = indices[first_lane(lanes)];
    const uint32_t gpr = operands.gpr + index;
    if (gpr >= operands.gprs || !holds_only(indices, index, lanes))
        return false;
    Row& reached = files.vectors[gpr * channels + operands.channel];
    if constexpr (Writes)
        write_row(reached, *files[operands.row], lanes);
    else
        copy_row(*files[operands.row], reached);
    return true;
}

// For lanes that disagree, which mostly move defined values. Returns false if they may not.
template <bool Writes>
bool follow_each(const Tracker& tracker, const RelativeOperands& operands, LaneMask lanes) {
    const Row& indices = *tracker.files[operands.index];
    LaneMask* const undefined = tracker.shadow.lanes.data();
    if (!tracker.shadow.latest.empty() || (Writes && tracker.read(operands.row, lanes)))
        return false;
    LaneMask found = 0;
    for_lanes(lanes, [&, operands](unsigned lane) HWY_ATTR {
        const uint32_t gpr = operands.gpr + indices[lane];
        if (gpr < operands.gprs && Writes)
            undefined[gpr * channels + operands.channel] &= ~lane_bit(lane);
        else if (gpr < operands.gprs)
            found |= undefined[gpr * channels + operands.channel] & lane_bit(lane);
    });
    if (!Writes && found == 0)
        tracker.write(operands.row, lanes);
    return found == 0;
}

// Goes index by index. A lane that is out of range has been reported as that.
template <bool Writes>
void follow_move(Context& context, const Op& op, Files files) {
    const auto& operands = op.as<RelativeOperands>();
    const Tracker tracker(context, op, files);
    const Row& indices = *files[operands.index];
    LaneMask left = files.pair(operands.lanes);
    if (left != 0 && !holds_only(indices, indices[first_lane(left)], left) &&
        follow_each<Writes>(tracker, operands, left))
        return;
    while (left != 0) {
        const uint32_t index = indices[first_lane(left)], gpr = operands.gpr + index;
        const LaneMask lanes = left & lanes_where([&](unsigned lane) HWY_ATTR { return indices[lane] == index; });
        const RowSlot reached = RowSlot::at(gpr * channels + operands.channel);
        if (gpr < operands.gprs)
            flows::move_lanes(tracker, Writes ? reached : operands.row, Writes ? operands.row : reached, lanes);
        else if (!Writes)
            tracker.write(operands.row, lanes);
        left &= ~lanes;
    }
}

void emit_follow(Emitter& emitter, const RelativeOperands& operands, bool writes) {
    emitter.emit(writes ? then_next<follow_move<true>> : then_next<follow_move<false>>, operands);
}

template <bool Writes>
HWY_FLATTEN void move(Context& context, const Op* op, Files files) {
    if (!move_together<Writes>(op->as<RelativeOperands>(), files)) [[clang::musttail]]
        return then_next<move_apart<Writes>>(context, op, files);
    [[clang::musttail]] return run_next(context, op, files);
}

}
}
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lanewise::sim::r600 {

void emit_relative_move(Emitter& emitter, const RelativeOperands& operands, bool writes) {
    flows::require(emitter, Sink::index, operands.index, 1, operands.lanes);
    if (flows::are_tracked(emitter)) {
        LANEWISE_ON_PATH(emitter.path, emit_follow)(emitter, operands, writes);
        flows::fence(emitter);
    }
    emitter.emit(writes ? LANEWISE_ON_PATH(emitter.path, move<true>) : LANEWISE_ON_PATH(emitter.path, move<false>),
                 operands);
}

}
#endif
