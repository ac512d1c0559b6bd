// Moves between lanes, and between registers that M0 picks.

#include "simulator/check/flows.hpp"
#include "simulator/engine/kernel.hpp"
#include "simulator/lanes/per_path.hpp"
#include "simulator/si/behaviours.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simulator/si/moves.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which includes this file again for each path.
#include "simulator/lanes/rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lanewise::sim::si::HWY_NAMESPACE {
namespace {

using namespace sim::HWY_NAMESPACE;

struct RelativeOperands {
    RowSlot dst;
    RowSlot src;
    uint32_t highest_index; // that stays within the allocation
};

// Past the allocation the hardware reads v0 and writes nothing.
HWY_NOINLINE void move_beyond_allocation(Context& context, const Op* op, Files files) {
    const Site& site = site_of(context, *op);
    const uint64_t index = files[m0_slot];
    const unsigned vgprs = listing_of(context).allocation().vgprs;
    const uint64_t to = site.instruction.dst.index() + (site.row().has(Flag::relative_destination) ? index : 0);
    const uint64_t from = site.row().has(Flag::relative_source) ? site.instruction.src[0].index() + index : 0;
    if (to < vgprs)
        blend_row(files.vectors[to], files.vectors[0], files.exec());
    if (files.exec() != 0)
        report_register_index(context, *op, files.exec(), 'v', std::max(to, from), vgprs);
    [[clang::musttail]] return run_next(context, op, files);
}

template <bool IndexesSource, bool IndexesDestination>
void move_indexed(Context& context, const Op* op, Files files) {
    const uint32_t index = files[m0_slot];
    const auto& operands = op->as<RelativeOperands>();
    if (index > operands.highest_index) [[unlikely]]
        [[clang::musttail]] return move_beyond_allocation(context, op, files);
    write_row(files[operands.dst][IndexesDestination ? index : 0], files[operands.src][IndexesSource ? index : 0],
              files.exec());
    [[clang::musttail]] return run_next(context, op, files);
}

void follow_indexed_move(Context& context, const Op& op, Files files) {
    const auto& operands = op.as<RelativeOperands>();
    const OpcodeInfo& row = site_of(context, op).row();
    const Tracker tracker(context, op, files);
    const uint32_t index = files[m0_slot];
    if (index <= operands.highest_index)
        flows::move_lanes(tracker, operands.dst + (row.has(Flag::relative_destination) ? index : 0),
                          operands.src + (row.has(Flag::relative_source) ? index : 0), files.exec());
    else if (!row.has(Flag::relative_destination))
        tracker.write(operands.dst, files.exec());
}

void emit_indexed_move(Emitter& emitter) {
    const Instruction& instruction = emitter.instruction();
    const bool source = emitter.row().has(Flag::relative_source);
    const bool destination = emitter.row().has(Flag::relative_destination);
    const unsigned highest_named =
        std::max(source ? instruction.src[0].index() : 0, destination ? instruction.dst.index() : 0);
    const RelativeOperands operands{emitter.vector(Slot::dst), emitter.vector_source(Slot::src0),
                                    emitter.listing.allocation().vgprs - 1 - highest_named};
    flows::require_scalars(emitter, Sink::index, {m0_slot, 1}, slots::exec);
    if (flows::are_tracked(emitter)) {
        emitter.emit(then_next<follow_indexed_move>, operands);
        flows::fence(emitter);
    }
    emitter.emit(!source       ? move_indexed<false, true>
                 : destination ? move_indexed<true, true>
                               : move_indexed<true, false>,
                 operands);
}

}
}
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lanewise::sim::si {
namespace {

struct LaneOperands {
    RowSlot row;
    ScalarSlot scalar;
    ScalarSlot select;
};

struct SwizzleOperands {
    RowSlot dst;
    RowSlot src;
    unsigned pattern;
};

// Past the allocation the hardware reads s0 and writes nothing.
void move_scalar_indexed(Context& context, const Op& op, Files files) {
    const auto& [dst, src] = op.as<std::array<ScalarSlot, 2>>();
    const OpcodeInfo& row = site_of(context, op).row();
    const bool indexes_source = row.has(Flag::relative_source);
    const unsigned dwords = row.profile[Slot::dst].dwords;
    const unsigned sgprs = listing_of(context).allocation().sgprs;
    const uint64_t reached = uint64_t{indexes_source ? src : dst} + files[m0_slot];
    const bool fits = reached + dwords <= sgprs;
    if (!fits)
        report_register_index(context, op, 0, 's', reached + dwords - 1, sgprs);
    if (context.kernel.translation.checks.tracks_values && (fits || indexes_source)) {
        const Tracker tracker(context, op, files);
        tracker.write_scalar(indexes_source ? dst : ScalarSlot(reached), dwords,
                             fits ? tracker.read_scalar(indexes_source ? ScalarSlot(reached) : src, dwords) : Taint{});
    }
    if (indexes_source)
        std::memmove(&files[dst], &files[fits ? ScalarSlot(reached) : 0], size_t{4} * dwords);
    else if (fits)
        std::memmove(&files[ScalarSlot(reached)], &files[src], size_t{4} * dwords);
}

void copy_from_lane(Context& /*context*/, const Op& op, Files files) {
    const auto& [row, scalar, select] = op.as<LaneOperands>();
    files[scalar] = (*files[row])[files[select] % wave_size];
}

void copy_to_lane(Context& /*context*/, const Op& op, Files files) {
    const auto& [row, scalar, select] = op.as<LaneOperands>();
    (*files[row])[files[select] % wave_size] = files[scalar];
}

// The pattern either picks within each quad, or has three masks for the lane's number within its half of the wave.
unsigned swizzled_lane(unsigned pattern, unsigned lane) {
    if ((pattern & 0x8000) != 0)
        return (lane & ~3U) | (pattern >> lane % 4 * 2 & 3);
    return (lane & 32) | ((((lane & pattern) | pattern >> 5) ^ pattern >> 10) & 31);
}

void swizzle(Context& /*context*/, const Op& op, Files files) {
    const auto& operands = op.as<SwizzleOperands>();
    const Row from = *files[operands.src];
    Row& to = *files[operands.dst];
    const LaneMask exec = files.exec();
    for (const unsigned lane : EachLane{exec}) {
        const unsigned source = swizzled_lane(operands.pattern, lane);
        to[lane] = (exec & lane_bit(source)) != 0 ? from[source] : 0;
    }
}

}

void behaviours::vector_move_relative(Emitter& emitter) { LANEWISE_ON_PATH(emitter.path, emit_indexed_move)(emitter); }

void behaviours::scalar_move_relative(Emitter& emitter) {
    flows::require_scalars(emitter, Sink::index, {m0_slot, 1});
    emitter.emit(then_next<move_scalar_indexed>, std::array{emitter.scalar(Slot::dst), emitter.scalar(Slot::src0)});
    flows::fence(emitter);
}

void behaviours::read_lane(Emitter& emitter) {
    const LaneOperands operands{emitter.vector(Slot::src0), emitter.scalar(Slot::dst), emitter.scalar(Slot::src1)};
    flows::read_lane(emitter, operands.scalar, operands.row, operands.select);
    emitter.emit(then_next<copy_from_lane>, operands);
}

void behaviours::read_first_lane(Emitter& emitter) {
    ops::read_first_lane(emitter, emitter.scalar(Slot::dst), emitter.vector(Slot::src0));
}

void behaviours::write_lane(Emitter& emitter) {
    const LaneOperands operands{emitter.vector(Slot::dst), emitter.scalar(Slot::src0), emitter.scalar(Slot::src1)};
    flows::write_lane(emitter, operands.row, operands.scalar, operands.select);
    emitter.emit(then_next<copy_to_lane>, operands);
}

void behaviours::ds_swizzle(Emitter& emitter) {
    const SwizzleOperands operands{emitter.vector(Slot::dst), emitter.vector(Slot::address),
                                   emitter.instruction().offset};
    // In a pixel shader, a move within quads is half of a derivative, for which zero is no answer.
    const bool is_derivative = emitter.listing.stage() == Stage::fragment && (operands.pattern & 0x8000) != 0;
    flows::Shuffle flow{
        operands.dst, operands.src, {}, is_derivative ? flows::Shuffle::Idle::undefined : flows::Shuffle::Idle::zero};
    for (unsigned lane = 0; lane < wave_size; ++lane)
        flow.source_lanes[lane] = uint8_t(swizzled_lane(operands.pattern, lane));
    flows::shuffle(emitter, flow);
    emitter.emit(then_next<swizzle>, operands);
}

}
#endif
