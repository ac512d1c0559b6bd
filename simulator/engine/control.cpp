// The ops that end a run. They count the next run's lanes, for which each vector path has its own best instruction.

#include "simulator/check/barriers.hpp"
#include "simulator/check/flows.hpp"
#include "simulator/check/plan.hpp"
#include "simulator/engine/kernel.hpp"
#include "simulator/engine/ops.hpp"
#include "simulator/lanes/per_path.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simulator/engine/control.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which includes this file again for each path.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lanewise::sim::HWY_NAMESPACE {
namespace {

struct Targets {
    const Entry* taken;
    const Entry* otherwise;
    ScalarSlot tested;
};

HWY_INLINE void count_run(Context& context, const Entry& entry, Files files) {
    context.budget -= entry.length;
    context.tally.statistics.vector_instructions += entry.vector_instructions;
    context.tally.statistics.active_lanes += entry.vector_instructions * std::popcount(files.exec());
    context.entered[entry.position] = 1;
}

void start_run(Context& context, const Entry& entry, Files files) {
    count_run(context, entry, files);
    entry.start->run(context, entry.start, files);
}

// Fails if the budget does not cover the whole run. The handler then returns to the Runner.
HWY_INLINE bool try_enter(Context& context, const Entry& entry, Files files) {
    if (entry.length > context.budget) [[unlikely]] {
        context.wave->position = entry.position;
        return false;
    }
    count_run(context, entry, files);
    return true;
}

void go(Context& context, const Op* op, Files files) {
    if (const Entry& entry = *op->as<const Entry*>(); try_enter(context, entry, files)) [[clang::musttail]]
        return entry.start->run(context, entry.start, files);
}

void go_indirectly(Context& context, const Op* op, Files files) {
    const Entry& entry = context.kernel.translation.entries[files[op->as<ScalarSlot>()]];
    if (try_enter(context, entry, files)) [[clang::musttail]]
        return entry.start->run(context, entry.start, files);
}

template <class Tested, bool IfZero, bool Branches>
void test(Context& context, const Op* op, Files files) {
    const auto& targets = op->as<Targets>();
    if ((read_unaligned<Tested>(&files[targets.tested]) == 0) != IfZero) {
        if (const Entry& entry = *targets.otherwise; try_enter(context, entry, files)) [[clang::musttail]]
            return entry.start->run(context, entry.start, files);
    } else if constexpr (Branches) {
        if (const Entry& entry = *targets.taken; try_enter(context, entry, files)) [[clang::musttail]]
            return entry.start->run(context, entry.start, files);
    } else {
        [[clang::musttail]] return run_next(context, op, files);
    }
}

template <bool Branches>
void emit_test(Builder& builder, Condition condition, uint32_t taken, uint32_t otherwise) {
    constexpr Handler handlers[2][2] = {{test<uint32_t, false, Branches>, test<uint32_t, true, Branches>},
                                        {test<LaneMask, false, Branches>, test<LaneMask, true, Branches>}};
    builder.emit(handlers[condition.is_mask][condition.if_zero],
                 Targets{builder.entry(taken), builder.entry(otherwise), condition.tested});
}

}
}
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lanewise::sim {
namespace {

struct Stop {
    Rule rule;
    const std::string* message;
    const std::string* fix;
};

template <WaveStatus Status>
void leave(Context& context, const Op* op, Files /*files*/) {
    context.wave->status = Status;
    context.wave->position = op->as<uint32_t>();
}

void stop_wave(Context& context, const Op* op, Files /*files*/) {
    const auto& stop = op->as<Stop>();
    context.stop(*op, stop.rule, *stop.message, *stop.fix);
}

void refuse_to_run(Context& context, const Op* op, Files /*files*/) {
    context.refuse(*op, *op->as<const std::string*>());
}

}

RunStarter run_starter(VectorPath path) { return LANEWISE_ON_PATH(path, start_run); }

void ops::go_to(Builder& builder, uint32_t position) {
    builder.emit(LANEWISE_ON_PATH(builder.path, go), builder.entry(position));
}

void ops::go_to_position_in(Builder& builder, ScalarSlot slot) {
    if (builder.checks)
        builder.checks->has_computed_jumps = true;
    builder.emit(LANEWISE_ON_PATH(builder.path, go_indirectly), slot);
}

void ops::branch(Builder& builder, Condition condition, uint32_t taken, uint32_t otherwise) {
    flows::require_condition(builder, condition);
    LANEWISE_ON_PATH(builder.path, emit_test<true>)(builder, condition, taken, otherwise);
}

void ops::only_if(Builder& builder, Condition condition, uint32_t otherwise) {
    flows::require_condition(builder, condition);
    LANEWISE_ON_PATH(builder.path, emit_test<false>)(builder, condition, otherwise, otherwise);
}

void ops::barrier(Builder& builder, uint32_t next) {
    watch_barrier(builder, next);
    builder.emit(leave<WaveStatus::at_barrier>, next);
}

void ops::end_wave(Builder& builder) {
    watch_end(builder);
    builder.emit(leave<WaveStatus::ended>, builder.position());
}

void ops::refuse(Builder& builder, std::string what) { builder.emit(refuse_to_run, builder.keep(std::move(what))); }

void ops::stop(Builder& builder, Rule rule, std::string message, std::string fix) {
    builder.emit(stop_wave, Stop{rule, builder.keep(std::move(message)), builder.keep(std::move(fix))});
}

}
#endif
