// Works out where a wave is about to access a buffer or scratch, for the checks of definedness and of races.

#include "simulator/check/flows.hpp"
#include "simulator/check/memory_watch.hpp"
#include "simulator/check/plan.hpp"
#include "simulator/descriptor.hpp"
#include "simulator/engine/kernel.hpp"
#include "simulator/lanes/per_path.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simulator/check/buffer_watch.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which includes this file again for each path.
#include "simulator/check/footprint-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lanewise::sim::HWY_NAMESPACE {
namespace {

using Kind = Access::Kind;

struct BufferWatch {
    BufferOperands operands;
    BufferLocator locate;
    bool may_be_scratch;
    unsigned needed_rows; // of a store to a buffer
};

HWY_NOINLINE HWY_FLATTEN void watch_region(const Tracker& tracker, const BufferWatch& watch, const LaneAccess& access,
                                           unsigned part) {
    Context& context = tracker.context;
    const BufferOperands& operands = watch.operands;
    const CheckSetup& setup = context.kernel.translation.checks;
    const bool is_scratch = access.address >= Memory::scratch_address;
    const bool finds_races = !is_scratch && setup.finds_global_races && context.buffer_logs && !operands.is_coherent;
    if (is_scratch && watch.may_be_scratch &&
        is_within_defined(context.group->shadow.scratch[context.group->current], access) &&
        (access.kind == Kind::load || !tracker.read(tracker.slot_of(access.data), access.lanes)))
        return;
    Footprint footprint;
    if (finds_races || is_scratch)
        find_footprint(access, footprint);
    if (finds_races)
        find_races(context, tracker.op, context.buffer_logs->of(access.address), access, footprint.all());
    if (!watch.may_be_scratch || (!is_scratch && part >= watch.needed_rows))
        return;
    if (!is_scratch) {
        Taint taint = tracker.read(tracker.slot_of(access.data), access.lanes);
        for (const unsigned lane : EachLane{taint.mask})
            taint.mask &= tracker.bits(tracker.slot_of(access.data), lane) << (32 - 8 * access.bytes) != 0
                              ? all_lanes
                              : ~lane_bit(lane);
        return tracker.require(taint, Sink::store);
    }
    MemoryShadow& memory = context.group->shadow.scratch[context.group->current];
    if (access.kind == Kind::load)
        follow_load(tracker, memory, access, footprint, operands.result + part, access.lanes);
    else
        follow_store(tracker, memory, access, footprint, true);
}

// Goes region by region, as the access will.
HWY_INLINE void watch_part(const Tracker& tracker, const BufferWatch& watch, unsigned part) {
    const BufferOperands& operands = watch.operands;
    const Files files = tracker.files;
    const uint32_t bytes = std::min(operands.access->bytes, 4U), immediate = operands.immediate + 4 * part;
    uint64_t base =
        read_unaligned<BufferDescriptor>(&files[operands.descriptor]).base() + files[operands.scalar_offset];
    base += operands.has_address ? immediate : 0;
    Row located;
    const Row* given = operands.has_address ? files[operands.offset] : &located;
    LaneMask left = files.exec();
    if (!operands.has_address)
        left &= ~watch.locate(tracker.context, tracker.op, operands, files, immediate, located);
    while (left != 0) {
        const unsigned first = first_lane(left);
        const uint32_t high = operands.has_address ? given[1][first] : 0;
        const Region region = tracker.context.space.region_at(base + given[0][first] + (uint64_t{high} << 32));
        const auto skew = uint32_t(base - region.address), last = uint32_t(region.size - 1);
        Row offsets;
        for (unsigned lane = 0; lane < wave_size; ++lane)
            offsets[lane] = (given[0][lane] + skew) & ~(bytes - 1);
        LaneMask lanes = left & lanes_where([&](unsigned lane) HWY_ATTR { return offsets[lane] <= last; });
        if (operands.has_address)
            lanes &= lanes_where([&](unsigned lane) HWY_ATTR { return given[1][lane] == high; });
        if (region.size != 0)
            watch_region(tracker, watch,
                         {operands.access->kind, lanes, &offsets, bytes,
                          tracker.context.kernel.translation.checks.buffer_unit_bits, region.bytes,
                          files[operands.data[0]] + part, region.address},
                         part);
        left &= region.size != 0 ? ~(lanes | lane_bit(first)) : ~lane_bit(first);
    }
}

HWY_NOINLINE void watch_any_buffer(Context& context, const Op& op, Files files) {
    const BufferWatch& watch = *op.as<const BufferWatch*>();
    const Tracker tracker(context, op, files);
    const bool finds_races = context.kernel.translation.checks.finds_global_races;
    for (unsigned part = 0; part < watch.operands.rows && (finds_races || watch.may_be_scratch); ++part) {
        if (watch.may_be_scratch && watch.operands.access->kind == Kind::load)
            tracker.write(watch.operands.result + part, files.exec());
        watch_part(tracker, watch, part);
    }
}

void emit_buffer_watch(Builder& builder, const BufferOperands& operands, bool may_be_scratch, unsigned needed_rows) {
    builder.emit(then_next<watch_any_buffer>,
                 builder.keep(BufferWatch{operands, buffer_locator(builder.path), may_be_scratch, needed_rows}));
}

}
}
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lanewise::sim {
namespace {

// Padding takes the last dword of four, or the last two if the vector's elements have 64 bits.
unsigned needed_rows_of(const BufferOperands& operands, const CheckPlan& plan) {
    if (operands.access->kind == Access::Kind::load)
        return 0;
    return plan.stores_padding && operands.rows == 4 ? 2 : operands.rows;
}

void require_address(Builder& builder, const BufferOperands& operands) {
    flows::require_scalars(builder, Sink::descriptor, {operands.descriptor, 4}, slots::exec);
    flows::require_scalars(builder, Sink::address, {operands.scalar_offset, 1}, slots::exec);
    flows::require(builder, Sink::address, operands.offset, operands.has_address ? 2 : 1);
    if (operands.has_index)
        flows::require(builder, Sink::address, operands.index);
}

}

// Only its descriptor says whether an access is to scratch, where storing an undefined value is no fault.
void watch_buffer(Builder& builder, const BufferOperands& operands) {
    CheckPlan* plan = builder.checks;
    if (!plan)
        return;
    const Access& access = *operands.access;
    const bool may_be_scratch = plan->setup.tracks_values && plan->has_scratch && access.kind != Access::Kind::atomic;
    const unsigned needed_rows = needed_rows_of(operands, *plan);
    require_address(builder, operands);
    plan->stores_to_buffers |= access.kind != Access::Kind::load;
    if (access.bytes < 4 && (access.kind == Access::Kind::store || may_be_scratch))
        plan->setup.buffer_unit_bits = 0;
    if (may_be_scratch || plan->setup.finds_global_races)
        LANEWISE_ON_PATH(builder.path, emit_buffer_watch)(builder, operands, may_be_scratch, needed_rows);
    if (may_be_scratch)
        return flows::fence(builder);
    if (needed_rows != 0)
        flows::require(builder, Sink::store, operands.data[0], needed_rows, slots::exec, stored_bits(access));
    flows::define(builder, operands.result, operands.returns ? operands.rows : 0);
}

// A store may ignore the components that its format lacks, so only the first is sure to matter.
void watch_typed(Builder& builder, const TypedOperands& operands) {
    require_address(builder, operands.buffer);
    if (!operands.buffer.returns)
        return flows::require(builder, Sink::store, operands.rows[0]);
    for (size_t i = 0; i < operands.rows.size(); ++i)
        flows::define(builder, operands.rows[i], operands.components[i] <= component::one ? 1 : 0);
}

}
#endif
