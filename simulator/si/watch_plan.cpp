#include "simulator/si/watch_plan.hpp"

#include "simulator/si/behaviours.hpp"
#include "simulator/si/errata.hpp"
#include "simulator/si/lane_overlap.hpp"
#include "simulator/si/scoreboard.hpp"

#include <set>
#include <utility>

namespace lanewise::sim::si {
namespace {

// Past these the analysis would cost more than it saves.
constexpr size_t most_pending_followed = 256;
constexpr size_t most_pairs_across_jumps = 1 << 20;

// A jump through registers is taken to lead to every site.
bool is_jump(const Site& site) { return site.is_legal() && site.row().has(Flag::jumps); }

// Finds the sites that may use a register too early or test a stale VCCZ, by a forward dataflow pass.
class CounterAnalysis {
public:
    // With `findings`, it reports what it finds, and goes on as if the fix were there.
    explicit CounterAnalysis(const Listing& listing, Findings* findings = nullptr)
        : listing_(listing), findings_(findings), suspect_(listing.sites().size()), is_target_(suspect_),
          before_(suspect_.size()) {
        std::vector<bool> has_predecessor(suspect_.size());
        for (const uint32_t start : listing.start_positions())
            has_predecessor[start] = true;
        for (const Site& site : listing.sites()) {
            for (const uint32_t successor : listing.successors(site)) {
                is_target_[successor] =
                    has_predecessor[successor] || site.row().has(Flag::branches) || listing.has_computed_jumps();
                has_predecessor[successor] = true;
            }
        }
    }

    std::vector<bool> suspects() {
        for (const uint32_t start : listing_.start_positions())
            flow_into(start, {});
        while (!waiting_.empty()) {
            if (!follow(waiting_.extract(waiting_.begin()).value()))
                return std::vector(suspect_.size(), true);
            if (waiting_.empty() && !findings_ && std::exchange(jumps_changed_, false)) {
                for (uint32_t position = 0; position < suspect_.size(); ++position)
                    flow_into(position, at_jumps_);
            }
        }
        return suspect_;
    }

private:
    bool follow(uint32_t position) {
        Scoreboard state = *before_[position];
        const WaitCounters counters{listing_, state};
        while (findings_ || state.pending.size() <= most_pending_followed) {
            const Site& site = listing_[position];
            if (findings_)
                report(counters, position);
            else if (is_suspect(counters, site))
                suspect_[position] = true;
            counters.execute(position, 0);
            if (findings_ && is_jump(site)) // what is called waits before it returns
                state = {};
            if (is_jump(site))
                jumps_changed_ |= WaitCounters{listing_, at_jumps_}.merge(state);
            for (const uint32_t successor : listing_.successors(site)) {
                if (is_target_[successor])
                    flow_into(successor, state);
            }
            if (!site.goes_on() || is_target_[position = listing_.position_of(site.next)])
                return true;
        }
        return false;
    }

    static const PendingOperation* unwaited_store(const WaitCounters& counters, const Site& site) {
        for (const PendingOperation& operation : counters.state.pending) {
            if (site.instruction.opcode == Opcode::s_barrier && counters.is_shared_store(operation))
                return &operation;
        }
        return nullptr;
    }

    bool is_suspect(const WaitCounters& counters, const Site& site) const {
        const bool is_image = site.is_legal() && site.row().format == Format::mimg;
        return counters.early_use(site, std::nullopt,
                                  is_image ? image_address_reach(listing_, site) : RegisterRange{}) ||
               (branches_on_vccz(site.instruction) && counters.state.vccz_spoiler) || unwaited_store(counters, site);
    }

    // Without a run, a relative move counts as reaching only the register that it names.
    void report(const WaitCounters& counters, uint32_t position) {
        const Site& site = listing_[position];
        const auto note = [&](Rule rule, uint32_t cause) {
            return findings_->note({rule, Severity::error, site.address, listing_[cause].address});
        };
        const auto shares_lanes = [&](const PendingOperation& operation) {
            return lanes_.may_overlap(operation, position);
        };
        if (const auto use = counters.early_use(site, 0, {}, shares_lanes)) {
            if (Finding* finding = note(Rule::missing_wait, use->operation.position))
                describe(*finding, counters, position, *use);
            counters.wait(use->needed);
        }
        if (branches_on_vccz(site.instruction) && counters.state.vccz_spoiler) {
            const uint32_t spoiler = *std::exchange(counters.state.vccz_spoiler, std::nullopt);
            if (Finding* finding = note(Rule::stale_vccz, spoiler))
                describe_stale_vccz(*finding, listing_, position, spoiler);
        }
        if (const PendingOperation* store = unwaited_store(counters, site)) {
            if (Finding* finding = note(Rule::race, store->position)) {
                finding->message = std::format("{} lets other waves go on while {} may still be writing shared memory",
                                               listing_.name(position), listing_.name(store->position));
                finding->fix = "put `s_waitcnt lgkmcnt(0)` before it";
            }
            WaitCounts limits;
            limits[Counter::lgkm] = 0;
            counters.wait(limits);
        }
    }

    void flow_into(uint32_t position, const Scoreboard& state) {
        const bool is_new = !before_[position];
        if (is_new)
            before_[position].emplace();
        if (WaitCounters{listing_, *before_[position]}.merge(state) || is_new)
            waiting_.insert(position);
    }

    const Listing& listing_;
    Findings* findings_;
    LaneOverlapAnalysis lanes_{listing_};
    std::vector<bool> suspect_;
    std::vector<bool> is_target_; // only these keep a state
    std::vector<std::optional<Scoreboard>> before_;
    std::set<uint32_t> waiting_;
    Scoreboard at_jumps_; // what may be in flight at any of them
    bool jumps_changed_ = listing_.has_computed_jumps();
};

void plan_counters(const Listing& listing, std::vector<Watch>& plan) {
    const std::vector<Site>& sites = listing.sites();
    const std::vector<bool> suspect = CounterAnalysis(listing).suspects();
    bool any_suspect = false;
    bool any_branch = false;
    for (size_t index = 0; index < sites.size(); ++index) {
        any_suspect |= suspect[index];
        any_branch |= suspect[index] && branches_on_vccz(sites[index].instruction);
    }
    for (size_t index = 0; any_suspect && index < sites.size(); ++index) {
        const Instruction& instruction = sites[index].instruction;
        plan[index].has_unwaited_store = suspect[index] && instruction.opcode == Opcode::s_barrier;
        plan[index].counters = suspect[index] || instruction.opcode == Opcode::s_waitcnt ||
                               !sites[index].events.empty() || (any_branch && sites[index].vccz != VcczEffect::none);
    }
}

// Watches each pair of sites that may be too close.
class HazardAnalysis {
public:
    HazardAnalysis(const Listing& listing, std::vector<Watch>& plan) : listing_(listing), plan_(plan) {}

    void report(uint32_t first, Findings& findings) {
        findings_ = &findings;
        follow(first, listing_[first], 0);
    }

    void run() {
        const auto count = uint32_t(plan_.size());
        for (uint32_t first = 0; first < count; ++first)
            follow(first, listing_[first], 0);
        const bool gives_up = before_jumps_.size() * count > most_pairs_across_jumps;
        for (const auto& [first, states] : before_jumps_) {
            for (uint32_t second = 0; second < count && !gives_up; ++second)
                try_pair(first, second, states);
        }
        for (uint32_t position = 0; position < count; ++position)
            plan_[position].wait_states |= gives_up || (found_ && affects_hazards(position));
    }

private:
    // A run has to see what resolves a hazard, or it would report the pair on a path where it is safe.
    bool affects_hazards(uint32_t position) const {
        const Instruction& instruction = listing_[position].instruction;
        return instruction.opcode == Opcode::s_nop || get_superseded_registers(instruction).any();
    }

    // `states` lie between `first` and whatever follows `last`, and they have rewritten the registers `superseded`.
    void follow(uint32_t first, const Site& last, unsigned states, const ScalarRegisterSet& superseded = {}) {
        if (is_jump(last) && findings_)
            return;
        if (is_jump(last))
            before_jumps_.emplace_back(first, states);
        for (const uint32_t position : listing_.successors(last)) {
            try_pair(first, position, states, superseded);
            if (const unsigned further = states + wait_states_supplied(listing_[position].instruction);
                further < max_wait_states)
                follow(first, listing_[position], further,
                       superseded | get_superseded_registers(listing_[position].instruction));
        }
    }

    void try_pair(uint32_t first, uint32_t second, unsigned states, const ScalarRegisterSet& superseded = {}) {
        const WaitStateRule* rule = wait_state_rule(listing_[first].instruction, listing_[second].instruction,
                                                    listing_.allocation().sgprs, superseded);
        if (!rule || states >= rule->states)
            return;
        found_ = plan_[first].wait_states = plan_[second].wait_states = true;
        const Finding found{Rule::missing_wait_states, rule->disputed ? Severity::warning : Severity::error,
                            listing_[second].address, listing_[first].address};
        if (Finding* finding = findings_ ? findings_->note(found) : nullptr)
            describe(*finding, listing_, second, Hazard{rule, first, rule->states - states});
    }

    const Listing& listing_;
    std::vector<Watch>& plan_;
    std::vector<std::pair<uint32_t, unsigned>> before_jumps_; // sites, and the states from each to a jump's target
    bool found_ = false;
    Findings* findings_ = nullptr;
};

std::vector<uint32_t> reachable_positions(const Listing& listing) {
    std::vector<bool> is_reached(listing.sites().size());
    std::vector<uint32_t> reached = listing.start_positions();
    for (const uint32_t start : reached)
        is_reached[start] = true;
    for (size_t i = 0; i < reached.size(); ++i) {
        for (const uint32_t successor : listing.successors(listing[reached[i]])) {
            if (!is_reached[successor])
                reached.push_back(successor);
            is_reached[successor] = true;
        }
    }
    return reached;
}

}

Findings check_every_path(const Listing& listing) {
    Findings findings;
    CounterAnalysis(listing, &findings).suspects();
    for (const Finding& finding : find_errata(listing))
        findings.note(finding);
    std::vector<Watch> unused(listing.sites().size());
    HazardAnalysis hazards(listing, unused);
    for (const uint32_t position : reachable_positions(listing)) {
        hazards.report(position, findings);
        if (const std::optional<Finding> finding = illegal_at(listing, position))
            findings.note(*finding);
    }
    return findings;
}

std::vector<Watch> plan_watches(const Listing& listing) {
    std::vector<Watch> plan(listing.sites().size());
    plan_counters(listing, plan);
    HazardAnalysis(listing, plan).run();
    return plan;
}

}
