#include "simulator/check/barriers.hpp"

#include "simulator/check/plan.hpp"
#include "simulator/engine/kernel.hpp"

#include <algorithm>

namespace lanewise::sim {
namespace {

// A store that its wave has not waited for counts as coming after the barrier.
void pass_barrier_if_all_are_there(Workgroup& group) {
    GroupShadow& shadow = group.shadow;
    if (shadow.arrivals + shadow.ended < group.waves.size())
        return;
    shadow.arrivals = 0;
    shadow.passed_barrier = ++shadow.time;
    if (shadow.unwaited.empty())
        return shadow.shared_log.clear();
    for (AccessLog::Touch& touch : shadow.shared_log.touches) {
        if (std::ranges::contains(shadow.unwaited, GroupShadow::WaveAt{touch.wave, touch.position})) {
            touch.time = shadow.time;
            touch.was_unwaited = true;
        }
    }
    shadow.unwaited.clear();
}

// Once waves are out of step, every later barrier would be reported too.
Finding* report_divergence(Context& context, const Op& op, LaneMask lanes, std::optional<uint32_t> other) {
    if (std::exchange(context.group->shadow.has_diverged, true))
        return nullptr;
    const auto cause = other ? std::optional(context.kernel.translation.entries[*other].address) : std::nullopt;
    Finding* finding = context.report(op, Rule::barrier_divergence, lanes, Severity::error, cause);
    if (finding)
        finding->fix = "move the barrier out of the branch or loop, and let no lane return before it";
    return finding;
}

LaneMask launched_lanes(const Context& context) {
    return lowest_lanes(
        std::min(wave_size, context.kernel.launch.invocations_per_group() - context.group->current * wave_size));
}

// A compiler need not branch around a barrier that no lane reaches, so all waves may have none.
[[gnu::noinline]] void examine_arrival(Context& context, const Op& op, LaneMask lanes, LaneMask missing) {
    const GroupShadow& shadow = context.group->shadow;
    const GroupShadow::WaveAt &first = shadow.first_arrival, &end = shadow.first_end;
    const DecodedCode& code = *context.kernel.translation.code;
    if (shadow.ended != 0) {
        if (Finding* finding = report_divergence(context, op, lanes, end.position))
            finding->message = std::format("{} is a barrier that wave {} never reaches, since it has ended at {}",
                                           context.name(op), end.wave, code.name(end.position));
    } else if (first.position != op.position) {
        if (Finding* finding = report_divergence(context, op, lanes, first.position))
            finding->message = std::format("{} is another barrier than {}, where wave {} is waiting", context.name(op),
                                           code.name(first.position), first.wave);
    } else if (lanes != 0 || first.lanes != 0) {
        if (Finding* finding = report_divergence(context, op, missing != 0 ? missing : lanes, {}))
            finding->message = std::format("{} is a barrier that {} of wave {} reach", context.name(op),
                                           missing != 0 && lanes != 0 ? "only some lanes" : "no lanes",
                                           missing != 0 ? context.group->current : first.wave);
    }
}

void arrive(Context& context, const Op& op, Files files) {
    GroupShadow& shadow = context.group->shadow;
    const LaneMask launched = launched_lanes(context), lanes = files.exec() & launched;
    if (shadow.arrivals++ == 0)
        shadow.first_arrival = {context.group->current, op.position, lanes};
    if (op.as<bool>() && (lanes != launched || shadow.ended != 0 || shadow.first_arrival.position != op.position ||
                          shadow.first_arrival.lanes == 0))
        examine_arrival(context, op, lanes, launched & ~lanes);
    pass_barrier_if_all_are_there(*context.group);
}

void depart(Context& context, const Op& op, Files /*files*/) {
    GroupShadow& shadow = context.group->shadow;
    if (shadow.ended++ == 0)
        shadow.first_end = {context.group->current, op.position};
    if (shadow.arrivals == 0)
        return;
    const GroupShadow::WaveAt& first = shadow.first_arrival;
    if (Finding* finding =
            op.as<bool>() ? report_divergence(context, op, launched_lanes(context), first.position) : nullptr)
        finding->message =
            std::format("{} ends the wave while wave {} waits for it at the barrier {}", context.name(op), first.wave,
                        context.kernel.translation.code->name(first.position));
    pass_barrier_if_all_are_there(*context.group);
}

}

void watch_barrier(Builder& builder, uint32_t next) {
    if (!builder.checks)
        return;
    builder.checks->barriers.emplace_back(builder.position(), next);
    builder.emit(then_next<arrive>, builder.checks->finds_divergence);
}

void watch_end(Builder& builder) {
    if (builder.checks && builder.checks->has_barriers)
        builder.emit(then_next<depart>, builder.checks->finds_divergence);
}

}
