#include "simulator/r600/stack.hpp"

namespace lanewise::sim::r600 {
namespace {

using Level = ControlStack::Level;

// A counted loop takes these from a loop constant. They are the values that Mesa's driver gives all of those.
constexpr uint32_t counted_trips = 4095;
constexpr uint32_t first_loop_index = 0;
constexpr uint32_t loop_index_step = 1;

struct Push {
    Level level;
    ScalarSlot lanes;
    uint16_t entries;
    Generation generation;
};

struct Leave {
    ScalarSlot lanes;
    bool breaks;
    bool may_jump;
};

// Each of the functions below returns whether the wave goes on.
template <bool (*Work)(Context&, const Op&, Files, ControlStack&)>
void on_stack(Context& context, const Op* op, Files files) {
    if (Work(context, *op, files, context.wave->stack)) [[likely]]
        [[clang::musttail]] return run_next(context, op, files);
}

[[gnu::cold]] bool stop_unbalanced(Context& context, const Op& op, const char* wanted) {
    context.stop(op, Rule::stack_overflow,
                 std::format("{} finds no {} on the stack (the stack-balance rule)", context.name(op), wanted),
                 "match each push, loop and call with one pop, end and return on every path");
    return false;
}

[[gnu::cold]] bool stop_overflow(Context& context, const Op& op, StackUse use) {
    const Listing& listing = listing_of(context);
    Finding finding = finding_for(
        stack_overflow(listing.code(), listing[op.position].cf, use, op.as<Push>().entries, listing.generation()));
    context.stop(op, finding.rule, std::move(finding.message), std::move(finding.fix));
    return false;
}

bool push_level(Context& context, const Op& op, Files files, ControlStack& stack) {
    const auto& push = op.as<Push>();
    const bool is_loop = push.level.kind == Level::Kind::loop;
    if (is_loop && files.pair(push.lanes) == 0)
        return true;
    Level& level = stack.levels.emplace_back(push.level);
    level.lanes = files.exec();
    files.set_pair(slots::exec, files.pair(push.lanes));
    if (is_loop) {
        ++stack.loops;
        level.broken = std::exchange(stack.broken, 0);
        level.continued = std::exchange(stack.continued, 0);
        level.loop_index = files[loop_index_slot];
        files[loop_index_slot] = level.sets_index ? first_loop_index : level.loop_index;
    }
    const StackUse use{stack.loops, unsigned(stack.levels.size()) - stack.loops};
    return use.undisputed_entries(push.generation) <= push.entries || stop_overflow(context, op, use);
}

LaneMask still_in_trip(const ControlStack& stack, const Level& level) {
    return level.lanes & ~(stack.broken | stack.continued);
}

bool pop_levels(Context& context, const Op& op, Files files, ControlStack& stack) {
    for (unsigned left = op.as<unsigned>(); left > 0; --left) {
        if (stack.levels.empty() || stack.levels.back().kind != Level::Kind::branch)
            return stop_unbalanced(context, op, "push");
        files.set_pair(slots::exec, still_in_trip(stack, stack.levels.back()));
        stack.levels.pop_back();
    }
    return true;
}

bool take_other_lanes(Context& context, const Op& op, Files files, ControlStack& stack) {
    if (stack.levels.empty())
        return stop_unbalanced(context, op, "push");
    files.set_pair(slots::exec, still_in_trip(stack, stack.levels.back()) & ~files.exec());
    return true;
}

// There must be one.
size_t innermost_loop(const ControlStack& stack) {
    size_t index = stack.levels.size() - 1;
    while (stack.levels[index].kind != Level::Kind::loop)
        --index;
    return index;
}

bool leave(Context& context, const Op& op, Files files, ControlStack& stack) {
    if (stack.loops == 0)
        return stop_unbalanced(context, op, "loop");
    const auto& operands = op.as<Leave>();
    const LaneMask lanes = files.pair(operands.lanes);
    (operands.breaks ? stack.broken : stack.continued) |= lanes;
    files.set_pair(slots::exec, files.exec() & ~lanes);
    const size_t loop = innermost_loop(stack);
    files[spare_slot] = operands.may_jump && still_in_trip(stack, stack.levels[loop]) == 0;
    if (files[spare_slot] != 0)
        stack.levels.resize(loop + 1);
    return true;
}

bool repeat_or_leave(Context& context, const Op& op, Files files, ControlStack& stack) {
    if (stack.levels.empty() || stack.levels.back().kind != Level::Kind::loop)
        return stop_unbalanced(context, op, "loop as the last thing");
    Level& loop = stack.levels.back();
    const LaneMask left = loop.lanes & ~stack.broken;
    const bool repeats = op.as<bool>() && left != 0 && (!loop.is_counted || --loop.count != 0);
    files[spare_slot] = repeats;
    files.set_pair(slots::exec, repeats ? left : loop.lanes);
    if (repeats) {
        stack.continued = 0;
        files[loop_index_slot] += loop.sets_index ? loop_index_step : 0;
        return true;
    }
    stack.broken = loop.broken;
    stack.continued = loop.continued;
    files[loop_index_slot] = loop.loop_index;
    --stack.loops;
    stack.levels.pop_back();
    return true;
}

bool pop_call(Context& context, const Op& op, Files files, ControlStack& stack) {
    if (stack.levels.empty() || stack.levels.back().kind != Level::Kind::call)
        return stop_unbalanced(context, op, "call as the last thing");
    files[spare_slot] = stack.levels.back().count;
    stack.levels.pop_back();
    return true;
}

void emit_push(Emitter& emitter, const Level& level, ScalarSlot lanes) {
    emitter.emit(on_stack<push_level>,
                 Push{level, lanes, uint16_t(emitter.stack_entries), emitter.listing.generation()});
}

}

void stack::push(Emitter& emitter, ScalarSlot lanes) { emit_push(emitter, {}, lanes); }

void stack::pop(Emitter& emitter, unsigned levels) {
    if (levels != 0)
        emitter.emit(on_stack<pop_levels>, levels);
}

void stack::switch_lanes(Emitter& emitter) { emitter.emit(on_stack<take_other_lanes>); }

void stack::start_loop(Emitter& emitter, ScalarSlot lanes) {
    const CfOp op = emitter.cf().op;
    emit_push(emitter,
              {.kind = Level::Kind::loop,
               .count = counted_trips,
               .is_counted = op != CfOp::loop_start_dx10,
               .sets_index = op == CfOp::loop_start},
              lanes);
}

void stack::end_trip(Emitter& emitter, bool may_repeat) { emitter.emit(on_stack<repeat_or_leave>, may_repeat); }

void stack::leave_trip(Emitter& emitter, ScalarSlot lanes, bool breaks, bool may_jump) {
    emitter.emit(on_stack<leave>, Leave{lanes, breaks, may_jump});
}

void stack::call(Emitter& emitter, uint32_t return_position) {
    emit_push(emitter, {.kind = Level::Kind::call, .count = return_position}, slots::exec);
}

void stack::return_from_call(Emitter& emitter) { emitter.emit(on_stack<pop_call>); }

}
