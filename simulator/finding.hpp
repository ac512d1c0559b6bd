#pragma once

#include "isa/program.hpp"

#include <span>

namespace lanewise::sim {

enum class Rule : uint8_t {
    missing_wait,
    missing_wait_states,
    stale_vccz,
    undefined_value,
    out_of_range,
    race,
    barrier_divergence,
    illegal_instruction,
    illegal_group,
    illegal_clause,
    stack_overflow,
    runaway,
    erratum,
};

// The names that users write, such as "missing-wait", in the order of Rule.
std::span<const std::string_view> rule_names();
std::string_view name_of(Rule rule);
std::optional<Rule> find_rule(std::string_view name);

enum class Severity : uint8_t { warning, error };

// One broken rule, as it was first seen in the lowest-numbered workgroup that broke it. Addresses are in bytes from
// the start of the code; DebugInfo::location_of gives their lines.
struct Finding {
    Rule rule = Rule::missing_wait;
    Severity severity = Severity::error;
    uint32_t address = 0;                  // of the instruction that suffers
    std::optional<uint32_t> cause_address; // of the earlier one that it conflicts with
    Extent workgroup{};
    uint32_t wave = 0;   // within the workgroup
    uint64_t step = 0;   // how many instructions that wave had executed before
    LaneMask lanes = 0;  // those affected
    uint64_t count = 1;  // how often it happened in the whole dispatch
    std::string message; // names both instructions
    std::string fix;
    std::optional<std::array<uint16_t, 2>> pixel; // the x and row of the first of `lanes`, in a pixel wave
    bool spoils_address = false;                  // the undefined value is one, so the wave may go on to reach anywhere

    bool operator==(const Finding&) const = default;
};

// Keeps one finding for each cause, in the order of their addresses.
class Findings {
public:
    // Counts one more occurrence. If it is the first, returns the stored finding for the caller to describe.
    Finding* note(const Finding& finding);

    // `later` must come from higher-numbered workgroups.
    void merge(const Findings& later);

    const std::vector<Finding>& all() const { return findings_; }

    bool operator==(const Findings&) const = default;

private:
    std::vector<Finding> findings_;
};

// Whether a finding only follows from another, as the undefined value that a racing load reads does.
bool follows_from(const Finding& finding, const Finding& other);
void drop_consequences(std::vector<Finding>& findings);

}
