// Works out where a wave is about to access shared memory, for the checks of definedness and of races.

#include "simulator/check/flows.hpp"
#include "simulator/check/memory_watch.hpp"
#include "simulator/check/plan.hpp"
#include "simulator/engine/kernel.hpp"
#include "simulator/lanes/per_path.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simulator/check/shared_watch.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which includes this file again for each path.
#include "simulator/check/footprint-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lanewise::sim::HWY_NAMESPACE {
namespace {

using Kind = Access::Kind;

HWY_NOINLINE HWY_FLATTEN void learn_footprint(KnownFootprint& known, const LaneAccess& access, Footprint& footprint) {
    find_footprint(access, footprint);
    if (footprint.count > KnownFootprint::most_pieces)
        return;
    copy_row(known.offsets, *access.offsets);
    known.lanes = access.lanes;
    known.count = footprint.count;
    std::memcpy(known.pieces.data(), footprint.pieces, sizeof known.pieces);
}

// Gives what find_footprint would, for dwords of shared memory. It may or may not fill `footprint`.
HWY_INLINE std::span<const Footprint::Piece> recall_footprint(Context& context, const LaneAccess& access,
                                                              Footprint& footprint) {
    constexpr unsigned hash_bits = 8;
    if (try_run(access, footprint))
        return footprint.all();
    if (!context.footprints) [[unlikely]]
        context.footprints.reset(new KnownFootprint[1 << hash_bits]);
    const Row& offsets = *access.offsets;
    const uint64_t ends = uint64_t{offsets[first_lane(access.lanes)]} << 20 | offsets[last_lane(access.lanes)];
    const uint64_t hash = (ends + access.lanes + (access.lanes >> 29)) * 0x9e3779b97f4a7c15;
    KnownFootprint& known = context.footprints[ptrdiff_t(hash >> (64 - hash_bits))];
    const auto differs = [&](unsigned lane) HWY_ATTR { return offsets[lane] != known.offsets[lane]; };
    if (known.lanes == access.lanes && (lanes_where(differs) & access.lanes) == 0)
        return {known.pieces.data(), known.count};
    learn_footprint(known, access, footprint);
    return footprint.all();
}

// Of a guard's results, which the summary took to be defined.
HWY_INLINE bool are_defined(const Context& context, RowSlot first, unsigned rows, LaneMask lanes) {
    LaneMask undefined = 0;
    for (unsigned i = 0; i < rows; ++i)
        undefined |= context.wave->shadow.lanes[first.index() + i];
    return (undefined & lanes) == 0;
}

bool replaces(const Access& access) {
    return access.kind == Kind::store || &access == &atomic_access<arith::exchange<uint32_t>> ||
           &access == &atomic_access<arith::exchange<uint64_t>>;
}

// Goes a dword at a time. Lanes that are out of range reach nothing, and the access itself reports them.
HWY_NOINLINE HWY_FLATTEN void watch_any_shared(Context& context, const Op& op, Files files) {
    const auto [in_full, given] = op.as<Guard>();
    const SharedWatch& watch = *given;
    const SharedOperands& operands = watch.operands;
    const CheckSetup& setup = context.kernel.translation.checks;
    const Tracker tracker(context, op, files);
    GroupShadow& shadow = context.group->shadow;
    const Kind kind = operands.access->kind;
    const uint32_t bytes = operands.value_dwords == 2 ? 8 : operands.access->bytes;
    const int32_t highest = int32_t(std::min(operands.size, files[operands.limit] & 0x1ffff)) - int32_t(bytes);
    const LaneMask lanes = files.pair(operands.lanes);
    const Row& addresses = *files[operands.address];
    if (watch.may_order_waves && lanes != 0)
        note_shared_atomic(context, operands.result_rows != 0);
    for (unsigned i = 0; i < unsigned{operands.values} * operands.value_dwords; ++i) {
        const uint32_t value = i >> (operands.value_dwords - 1), part = i & (operands.value_dwords - 1U);
        const uint32_t added = operands.offsets[value];
        Row offsets;
        for (unsigned lane = 0; lane < wave_size; ++lane)
            offsets[lane] = offset_in_shared(addresses[lane], added, bytes) + 4 * part;
        const int32_t last = highest + int32_t(4 * part);
        const LaneAccess access{kind,
                                lanes & lanes_where([&](unsigned n) HWY_ATTR { return int32_t(offsets[n]) <= last; }),
                                &offsets,
                                std::min(bytes, 4U),
                                setup.shared_unit_bits,
                                context.lds,
                                files[operands.data[value]] + part};
        const bool tracks = setup.tracks_values && !(in_full && is_within_defined(shadow.shared, access));
        if (!tracks && !watch.is_contested)
            continue;
        Footprint footprint;
        find_footprint(access, footprint);
        if (watch.is_contested)
            find_races(context, op, shadow.shared_log, access, footprint.all());
        if (tracks && i < operands.result_rows)
            follow_load(tracker, shadow.shared, access, footprint, operands.result + i, lanes);
        if (tracks && kind != Kind::load)
            follow_store(tracker, shadow.shared, access, footprint, replaces(*operands.access));
    }
}

// Does what watch_any_shared would, for dwords that are in range and, if they are read, defined. It is only for the
// quick ops, where what is stored is defined too.
HWY_INLINE bool try_known_footprint(Context& context, const Op& op, Files files, const SharedWatch& watch) {
    const SharedOperands& operands = watch.operands;
    const LaneMask lanes = files.exec();
    if (lanes == 0)
        return true;
    const Row& addresses = *files[operands.address];
    Row offsets;
    for (unsigned lane = 0; lane < wave_size; ++lane)
        offsets[lane] = offset_in_shared(addresses[lane], operands.offsets[0], 4);
    const uint32_t size = std::min(operands.size, files[operands.limit] & 0x1ffff);
    if (size < 4 || !all_at_most(offsets, lanes, size - 4))
        return false;
    const Kind kind = operands.access->kind;
    const LaneAccess access{kind,
                            lanes,
                            &offsets,
                            4,
                            context.kernel.translation.checks.shared_unit_bits,
                            context.lds,
                            files[operands.data[0]]};
    GroupShadow& shadow = context.group->shadow;
    Footprint footprint;
    const std::span<const Footprint::Piece> pieces = recall_footprint(context, access, footprint);
    for (const Footprint::Piece& piece : pieces) {
        if (kind == Kind::store)
            shadow.shared.defined[piece.chunk] |= piece.units;
        else if ((piece.units & ~shadow.shared.defined[piece.chunk]) != 0)
            return false;
    }
    if (watch.is_contested)
        find_races(context, op, shadow.shared_log, access, pieces);
    return true;
}

HWY_NOINLINE void guard_any_shared(Context& context, const Op* op, Files files) {
    const auto [in_full, watch] = op->as<Guard>();
    watch_any_shared(context, *op, files);
    const SharedOperands& operands = watch->operands;
    const bool has_failed = in_full && !are_defined(context, operands.result, operands.result_rows, files.exec());
    [[clang::musttail]] return run_next(context, has_failed ? in_full : op, files);
}

// An atomic's addresses mostly come from data, and so do not repeat.
HWY_NOINLINE HWY_FLATTEN void guard_shared(Context& context, const Op* op, Files files) {
    const auto [in_full, watch] = op->as<Guard>();
    const SharedOperands& operands = watch->operands;
    const bool is_plain = operands.values * operands.value_dwords == 1 && operands.access->bytes == 4 &&
                          operands.access->kind != Kind::atomic;
    if (!in_full || !is_plain || !try_known_footprint(context, *op, files, *watch)) [[clang::musttail]]
        return guard_any_shared(context, op, files);
    [[clang::musttail]] return run_next(context, op, files);
}

// Most loads can race with nothing, and read where everything is defined.
HWY_FLATTEN void guard_shared_load(Context& context, const Op* op, Files files) {
    const auto [in_full, watch] = op->as<Guard>();
    const SharedOperands& operands = watch->operands;
    const uint32_t defined = context.group->shadow.shared.defined_bytes;
    if (!in_full || watch->is_contested) [[clang::musttail]]
        return guard_shared(context, op, files);
    if (defined >= operands.size) [[clang::musttail]]
        return run_next(context, op, files);
    const uint32_t reach = std::max(operands.offsets[0], operands.offsets[1]) + 4U * operands.value_dwords;
    const Row& addresses = *files[operands.address];
    if (defined < reach || (lanes_where([&](unsigned lane) HWY_ATTR { return addresses[lane] > defined - reach; }) &
                            files.exec()) != 0) [[clang::musttail]]
        return guard_any_shared(context, op, files);
    [[clang::musttail]] return run_next(context, op, files);
}

void emit_shared_watch(Builder& builder, const SharedWatch* watch) {
    builder.emit(watch->operands.access->kind == Kind::load ? guard_shared_load : guard_shared, Guard{nullptr, watch});
}

}
}
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lanewise::sim {
namespace {

// A summary knows only EXEC, so it cannot count on an access in other lanes.
void note_guard(Builder& builder, const SharedOperands& operands) {
    using Use = CheckPlan::Use::Kind;
    if (!flows::are_tracked(builder) || operands.lanes != slots::exec)
        return flows::fence(builder);
    CheckPlan& plan = *builder.checks;
    plan.note(Use::guard);
    for (unsigned value = 0; operands.access->kind != Access::Kind::load && value < operands.values; ++value)
        plan.note(Use::reads_row, operands.data[value].index(), operands.value_dwords);
    plan.note(Use::writes_row, operands.result.index(), operands.result_rows);
}

}

// The global data share starts as zeros and outlives the dispatch, so it counts as a buffer.
void watch_shared(Builder& builder, const SharedOperands& operands) {
    CheckPlan* plan = builder.checks;
    if (!plan || (!plan->setup.tracks_values && !plan->setup.finds_shared_races))
        return;
    const auto no_limit = operands.is_global ? std::nullopt : std::optional(builder.constant(UINT32_MAX));
    flows::require_scalars(builder, Sink::limit, {operands.limit, 1}, operands.lanes, no_limit);
    flows::require(builder, Sink::address, operands.address, 1, operands.lanes);
    if (operands.is_global) {
        for (unsigned value = 0; operands.access->kind != Access::Kind::load && value < operands.values; ++value)
            flows::require(builder, Sink::store, operands.data[value], operands.value_dwords, operands.lanes,
                           stored_bits(*operands.access));
        return flows::define(builder, operands.result, operands.result_rows, operands.lanes);
    }
    if (operands.access->bytes < 4)
        plan->setup.shared_unit_bits = 0;
    const SharedWatch* watch = builder.keep(SharedWatch{operands, builder.position()});
    plan->shared_watches.push_back(const_cast<SharedWatch*>(watch));
    LANEWISE_ON_PATH(builder.path, emit_shared_watch)(builder, watch);
    note_guard(builder, operands);
}

}
#endif
