// The checks that watch a running wave. After a finding the wave goes on as if its fix were there, so that one cause
// gives one finding.

#include "isa/si/printer.hpp"
#include "simulator/si/behaviours.hpp"
#include "simulator/si/scoreboard.hpp"

#include <utility>

namespace lanewise::sim::si {
namespace {

LaneMask lanes_of(const Site& site, Files files) { return site.uses_lanes() ? files.exec() : 0; }

[[gnu::cold]] void report_early_use(Context& context, const Op& op, LaneMask lanes, const WaitCounters& counters,
                                    const EarlyUse& use) {
    const LaneMask shared = use.operation.lanes & lanes;
    if (Finding* finding = context.report(op, Rule::missing_wait, shared != 0 ? shared : use.operation.lanes | lanes,
                                          Severity::error, counters.listing[use.operation.position].address))
        describe(*finding, counters, op.position, use);
}

// Whether that makes a race depends on what the other waves do next.
void note_unwaited_stores(Context& context, const WaitCounters& counters) {
    for (const PendingOperation& operation : counters.state.pending) {
        if (counters.is_shared_store(operation))
            context.group->shadow.unwaited.push_back({context.group->current, operation.position});
    }
}

[[gnu::noinline]] void check_counters(Context& context, const Op& op, Files files) {
    Scoreboard& state = context.wave->scoreboard;
    const WaitCounters counters{listing_of(context), state};
    const Listing& listing = counters.listing;
    const Site& site = listing[op.position];
    const bool may_wait_for_address = site.row().format == Format::mimg && !state.pending.empty();
    const RegisterRange address = may_wait_for_address ? image_address_used(listing, site, files) : RegisterRange{};
    const auto shares_lanes = [&](const PendingOperation& operation) { return (operation.lanes & files.exec()) != 0; };
    if (const auto use = counters.early_use(site, files[m0_slot], address, shares_lanes);
        use && context.is_checking()) {
        report_early_use(context, op, lanes_of(site, files), counters, *use);
        counters.wait(use->needed);
    }
    if (state.vccz_spoiler && branches_on_vccz(site.instruction) && context.is_checking()) {
        const uint32_t spoiler = *std::exchange(state.vccz_spoiler, std::nullopt);
        if (Finding* finding =
                context.report(op, Rule::stale_vccz, files.exec(), Severity::error, listing[spoiler].address))
            describe_stale_vccz(*finding, listing, op.position, spoiler);
    }
    if (site.instruction.opcode == Opcode::s_barrier && context.is_checking())
        note_unwaited_stores(context, counters);
    counters.execute(op.position, lanes_of(site, files));
}

// For an instruction that starts nothing and has nothing to do with VCCZ.
void check_counters_if_pending(Context& context, const Op* op, Files files) {
    if (!context.wave->scoreboard.pending.empty()) [[clang::musttail]]
        return then_next<check_counters>(context, op, files);
    [[clang::musttail]] return run_next(context, op, files);
}

void check_wait_states(Context& context, const Op& op, Files files) {
    const Listing& listing = listing_of(context);
    const auto hazard = note_wait_states(listing, context.wave->scoreboard, op.position, context.step_of(op));
    if (!hazard || !context.is_checking())
        return;
    const Severity severity = hazard->rule->disputed ? Severity::warning : Severity::error;
    if (Finding* finding = context.report(op, Rule::missing_wait_states, files.exec(), severity,
                                          listing[hazard->first_position].address))
        describe(*finding, listing, op.position, *hazard);
}

}

void describe(Finding& finding, const WaitCounters& counters, uint32_t position, const EarlyUse& use) {
    const bool is_store = counter_of(counters.raised_by(use.operation).event) == Counter::exp;
    finding.message = std::format("{} {} {} while {} may still be {} it", counters.listing.name(position),
                                  use.is_read ? "reads" : "overwrites", print(use.registers),
                                  counters.listing.name(use.operation.position), is_store ? "reading" : "loading");
    finding.fix = std::format("put `{}` before it",
                              print(Instruction{.opcode = Opcode::s_waitcnt, .immediate = use.needed.encode()}));
}

void describe(Finding& finding, const Listing& listing, uint32_t position, const Hazard& hazard) {
    const WaitStateRule& rule = *hazard.rule;
    finding.message = std::format("{} comes {} wait states after {}, but needs {}: {}{}", listing.name(position),
                                  rule.states - hazard.missing_states, listing.name(hazard.first_position), rule.states,
                                  rule.summary, rule.disputed ? " (sources disagree on this rule)" : "");
    finding.fix = std::format("put `s_nop {}` between them", hazard.missing_states - 1);
}

void describe_stale_vccz(Finding& finding, const Listing& listing, uint32_t position, uint32_t spoiler) {
    const bool is_load = listing[spoiler].row().format == Format::smrd;
    finding.message =
        std::format("{} tests VCCZ, which may not match VCC because {} {}", listing.name(position),
                    listing.name(spoiler), is_load ? "can corrupt it when its data returns" : "wrote only half of VCC");
    finding.fix = std::format("put {}`s_mov_b64 vcc, vcc` before it", is_load ? "`s_waitcnt lgkmcnt(0)` and " : "");
}

void emit_watch(Emitter& emitter, Watch watch) {
    const Site& site = emitter.site();
    const bool is_passive = site.events.empty() && site.vccz == VcczEffect::none && !branches_on_vccz(site.instruction);
    if (watch.counters)
        emitter.emit(is_passive ? check_counters_if_pending : then_next<check_counters>);
    if (watch.wait_states)
        emitter.emit(then_next<check_wait_states>);
}

void report_register_index(Context& context, const Op& op, LaneMask lanes, char file, uint64_t index, unsigned count) {
    if (Finding* finding = context.is_checking() ? context.report(op, Rule::out_of_range, lanes) : nullptr) {
        finding->message = std::format("{} reaches {}{} through M0, but the wave has only {}0 to {}{}",
                                       context.name(op), file, index, file, file, count - 1);
        finding->fix = "check the index in M0, which is unsigned";
    }
}

}
