#include "driver/debugger/view/narration.hpp"

#include "driver/wording.hpp"
#include "support/text.hpp"

#include <bit>

namespace lanewise::debugger {
namespace {

std::string counted(LaneMask lanes) { return driver::counted(unsigned(std::popcount(lanes)), "lane"); }

std::string describe_lanes(LaneMask before, LaneMask now) {
    const LaneMask off = before & ~now, on = now & ~before;
    if (now == 0)
        return "No lane is active now, so vector instructions change nothing until the mask is restored.";
    if (on == 0)
        return std::format("Divergence: {} switched off, and will wait unchanged while the other {} go{} on.",
                           counted(off), std::popcount(now), std::has_single_bit(now) ? "es" : "");
    if (off != 0)
        return std::format("The other path's turn: {} switched on, and the {} that just ran switched off.", counted(on),
                           std::popcount(off));
    return std::format("{} switched on again, so {} of {} are active.", counted(on), std::popcount(now), wave_size);
}

}

std::string describe_wait(const View& view) {
    constexpr size_t most_named = 3;
    if (!view.next().waits_for || view.now->has_ended())
        return "";
    std::vector<std::string> awaited;
    size_t others = 0;
    for (const Pending& operation : view.pending()) {
        if (operation.is_awaited)
            awaited.push_back(std::format("the {} that {}", operation.instruction->mnemonic(), operation.effect));
        else
            ++others;
    }
    if (awaited.empty())
        return "This s_waitcnt has nothing to wait for: the counters are within its limits.";
    return std::format("This s_waitcnt waits for {}{}.",
                       awaited.size() > most_named ? std::format("{} operations", awaited.size())
                                                   : join(awaited, " and "),
                       others == 0 ? "" : std::format(", and leaves {} in flight", others));
}

Narration narrate(const View& view) {
    using enum Narration::Kind;
    const WaveState& now = *view.now;
    if (!view.stop.reason.empty())
        return {view.stop.is_finding ? finding : stop, view.stop.reason};
    if (now.has_ended())
        return {stop, std::format("Wave {} has ended. Step back, or pick another wave.", now.moment.wave)};
    if (now.pixels && now.pixels->killed != view.before->pixels->killed)
        return {lanes, std::format("Discarded: {}. They go on as helpers while their quads need them.",
                                   format_lanes(now.pixels->killed & ~view.before->pixels->killed))};
    if (const Instruction* last = view.last(); last && last->flow != Instruction::Flow::none && last->index != 0 &&
                                               last->mode != last[-1].mode && !last->parts[0].remark.empty())
        return {lanes, std::format("{}. {} of {} are active.", last->parts[0].remark, counted(now.exec()), wave_size)};
    if (view.before->exec() != now.exec())
        return {lanes,
                describe_lanes(view.before->exec(), now.exec()) +
                    (view.pick.empty() ? "" : std::format(" Next is {}. {}", view.next().mnemonic(), view.pick))};
    if (view.next().waits_for)
        return {instruction, describe_wait(view)};
    const Instruction& next = view.next();
    if (next.is_group && next.parts.size() > 1)
        return {instruction, std::format("Next is a group of {} instructions, which all read before any writes. {}",
                                         next.parts.size(), view.pick)};
    return {instruction, std::format("Next is {}: {} {}", next.mnemonic(), next.parts[0].help, view.pick)};
}

std::string describe_moment(const Debuggee& debuggee, const Moment& moment, std::string_view separator) {
    const std::string wave =
        debuggee.step_of(moment.group).draw ? "" : std::format("{}wave {}", separator, moment.wave);
    return std::format("{}{}{}step {}", debuggee.name_of(moment.group), wave, separator, moment.step);
}

std::string_view describe_status(const WaveState& state, uint32_t wave) {
    switch (state.waves[wave].progress.status) {
    case sim::WaveStatus::ready: return wave == state.running_wave ? "running" : "ready";
    case sim::WaveStatus::at_barrier: return "at a barrier";
    case sim::WaveStatus::ended: return "ended";
    default: return "stopped";
    }
}

}
