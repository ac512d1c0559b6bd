#include "simulator/finding.hpp"

#include <algorithm>
#include <tuple>

namespace lanewise::sim {
namespace {

constexpr std::string_view names[] = {"missing-wait",
                                      "missing-wait-states",
                                      "stale-vccz",
                                      "undefined-value",
                                      "out-of-range",
                                      "race",
                                      "barrier-divergence",
                                      "illegal-instruction",
                                      "illegal-group",
                                      "illegal-clause",
                                      "stack-overflow",
                                      "runaway",
                                      "erratum"};

// An undefined value comes from the instruction that first read it.
uint32_t source_of(const Finding& finding) { return finding.cause_address.value_or(finding.address); }

bool comes_after(const Finding& finding, const Finding& other) {
    return finding.workgroup == other.workgroup && finding.wave == other.wave && finding.step > other.step;
}

auto cause_of(const Finding& finding) {
    return std::tuple(finding.address, finding.rule, finding.cause_address, finding.severity);
}

}

std::span<const std::string_view> rule_names() { return names; }
std::string_view name_of(Rule rule) { return names[size_t(rule)]; }

std::optional<Rule> find_rule(std::string_view name) {
    const auto* found = std::ranges::find(names, name);
    return found == std::end(names) ? std::nullopt : std::optional(Rule(found - names));
}

Finding* Findings::note(const Finding& finding) {
    const auto place = std::ranges::lower_bound(findings_, cause_of(finding), {}, cause_of);
    if (place == findings_.end() || cause_of(*place) != cause_of(finding))
        return &*findings_.insert(place, finding);
    place->count += finding.count;
    return nullptr;
}

void Findings::merge(const Findings& later) {
    for (const Finding& finding : later.findings_)
        note(finding);
}

bool follows_from(const Finding& finding, const Finding& other) {
    if (other.severity != Severity::error)
        return false;
    switch (finding.rule) {
    case Rule::undefined_value:
        return (other.rule == Rule::race &&
                (source_of(finding) == other.address || source_of(finding) == source_of(other))) ||
               (other.rule == Rule::out_of_range && finding.cause_address == other.address) ||
               other.rule == Rule::barrier_divergence;
    case Rule::out_of_range:
        return other.rule == Rule::undefined_value &&
               (other.address == finding.address || (other.spoils_address && comes_after(finding, other)));
    case Rule::race: // the same two instructions, met in the other order
        return other.rule == Rule::barrier_divergence ||
               (other.rule == Rule::race && other.cause_address == finding.address &&
                finding.cause_address == other.address && other.address > finding.address);
    default: return false;
    }
}

void drop_consequences(std::vector<Finding>& findings) {
    const std::vector<Finding> all = findings;
    std::erase_if(findings, [&](const Finding& finding) {
        return std::ranges::any_of(all, [&](const Finding& other) { return follows_from(finding, other); });
    });
}

}
