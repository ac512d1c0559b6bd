#include "simulator/si/scoreboard.hpp"

#include <algorithm>

namespace lanewise::sim::si {
namespace {

// Replaces the register that a relative move names by those that it may reach.
RegisterList with_index(const RegisterList& registers, RegisterRange named, std::optional<uint32_t> m0) {
    RegisterList reached;
    for (const RegisterRange range : registers) {
        if (range != named)
            reached.push_back(range);
    }
    const unsigned above = (named.first.is_vgpr() ? max_vgprs : Operand::scalar_registers) - named.first.index() - 1;
    if (!m0) {
        reached.push_back(named);
        reached.push_back({named.first + 1, uint8_t(above)});
    } else if (*m0 <= above) {
        reached.push_back({named.first + *m0, named.count});
    }
    return reached;
}

std::optional<RegisterRange> first_overlap(const RegisterList& used, const RegisterList& guarded) {
    for (const RegisterRange range : used) {
        for (const RegisterRange other : guarded) {
            if (range.overlaps(other))
                return range;
        }
    }
    return std::nullopt;
}

// Whether the instruction accesses VGPRs only in its active lanes. A sample also reads the other lanes of each quad.
bool is_lane_wise(const Site& site) {
    using enum Opcode;
    constexpr std::array cross_lane_opcodes{v_readlane_b32, v_readfirstlane_b32, v_writelane_b32, ds_swizzle_b32};
    return site.uses_lanes() && site.instruction.sampler.is_none() &&
           !std::ranges::contains(cross_lane_opcodes, site.instruction.opcode);
}

bool same_origin(const PendingOperation& a, const PendingOperation& b) {
    return a.position == b.position && a.event == b.event;
}

}

unsigned WaitCounters::count(Counter counter) const {
    unsigned sum = 0;
    for (const PendingOperation& operation : state.pending)
        sum += counter_of(raised_by(operation).event) == counter ? raised_by(operation).amount : 0;
    return std::min<unsigned>(sum, info(counter).max);
}

std::optional<EarlyUse> WaitCounters::early_use(const Site& site, std::optional<uint32_t> m0, RegisterRange address,
                                                const LaneOverlapTest& shares_lanes) const {
    if (state.pending.empty())
        return std::nullopt;
    const auto used = [&](const RegisterList& registers, Flag relative, Slot slot) {
        return site.row().has(relative) ? with_index(registers, registers_in(site.instruction, slot), m0) : registers;
    };
    RegisterList reads = used(site.reads, Flag::relative_source, Slot::src0);
    if (address.count != 0)
        reads.push_back(address);
    const RegisterList writes = used(site.writes, Flag::relative_destination, Slot::dst);
    std::optional<EarlyUse> found;
    WaitCounts needed;
    for (const PendingOperation& operation : state.pending) {
        const RaisedEvent& raised = raised_by(operation);
        const Counter counter = counter_of(raised.event);
        const auto read = counter == Counter::exp ? std::nullopt : first_overlap(reads, raised.guarded);
        const auto written = first_overlap(writes, raised.guarded);
        if (!read && (!written || (!site.events.empty() && may_overwrite_pending(raised.event, site.events[0].event))))
            continue;
        if (shares_lanes && raised.guarded[0].first.is_vgpr() && is_lane_wise(site) && !shares_lanes(operation))
            continue;
        needed[counter] = std::min(needed[counter], operation.followers);
        found = {operation, read ? *read : *written, read.has_value(), needed};
    }
    return found;
}

void WaitCounters::execute(uint32_t position, LaneMask lanes) const {
    const Site& site = listing[position];
    if (site.instruction.opcode == Opcode::s_waitcnt && !state.pending.empty())
        wait(WaitCounts::decode(site.instruction.immediate));
    for (size_t event = 0; event < site.events.size(); ++event)
        issue({position, uint8_t(event), 0, lanes});

    if (site.vccz == VcczEffect::spoils)
        state.vccz_spoiler = position;
    if (site.vccz == VcczEffect::refreshes) {
        const auto event_of = [&](const PendingOperation& operation) { return raised_by(operation).event; };
        const auto load = std::ranges::find(state.pending, Event::scalar_load, event_of);
        state.vccz_spoiler = load == state.pending.end() ? std::nullopt : std::optional(load->position);
    }
}

void WaitCounters::wait(WaitCounts limits) const {
    std::erase_if(state.pending, [&](const PendingOperation& operation) {
        return operation.followers >= limits[counter_of(raised_by(operation).event)];
    });
}

void WaitCounters::issue(const PendingOperation& operation) const {
    const Event event = raised_by(operation).event;
    for (PendingOperation& earlier : state.pending)
        earlier.followers += finishes_in_order(raised_by(earlier).event, event);
    // A full counter stalls issue until its oldest operation has finished.
    wait(WaitCounts{});
    // Scalar loads never age, so a loop without a wait would fill the queue with copies.
    if (event == Event::scalar_load)
        std::erase_if(state.pending, [&](const PendingOperation& earlier) { return same_origin(earlier, operation); });
    state.pending.push_back(operation);
}

bool WaitCounters::merge(const Scoreboard& other) const {
    bool changed = !state.vccz_spoiler && other.vccz_spoiler;
    if (changed)
        state.vccz_spoiler = other.vccz_spoiler;
    for (const PendingOperation& theirs : other.pending) {
        const auto is_as_young = [&](const PendingOperation& ours) {
            return same_origin(ours, theirs) && ours.followers <= theirs.followers;
        };
        if (std::ranges::any_of(state.pending, is_as_young))
            continue;
        std::erase_if(state.pending, [&](const PendingOperation& ours) { return same_origin(ours, theirs); });
        state.pending.push_back(theirs);
        changed = true;
    }
    return changed;
}

std::optional<Hazard> note_wait_states(const Listing& listing, Scoreboard& state, uint32_t position, uint64_t step) {
    const Instruction& instruction = listing[position].instruction;
    const uint64_t now = step + state.extra_wait_states;
    std::erase_if(state.recent,
                  [&](const RecentInstruction& earlier) { return now - earlier.ended >= max_wait_states; });
    const auto badness = [](const Hazard& hazard) { return std::pair(!hazard.rule->disputed, hazard.missing_states); };
    std::optional<Hazard> worst;
    for (const RecentInstruction& earlier : state.recent) {
        const WaitStateRule* rule = wait_state_rule(listing[earlier.position].instruction, instruction,
                                                    listing.allocation().sgprs, earlier.superseded);
        if (!rule || now - earlier.ended >= rule->states)
            continue;
        const Hazard hazard{rule, earlier.position, unsigned(rule->states - (now - earlier.ended))};
        worst = !worst || badness(hazard) > badness(*worst) ? hazard : *worst;
    }
    for (RecentInstruction& earlier : state.recent)
        earlier.superseded |= get_superseded_registers(instruction);
    state.extra_wait_states += wait_states_supplied(instruction) - 1;
    // Going on as if the s_nop that an error asks for were there keeps it to one finding.
    state.extra_wait_states += worst && !worst->rule->disputed ? worst->missing_states : 0;
    state.recent.push_back({position, step + state.extra_wait_states + 1});
    return worst;
}

}
