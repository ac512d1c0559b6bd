// For a few pairs of instructions the hardware checks no dependence, and the program must keep them apart. This pass
// looks back from each instruction along every path for such a pair, and fills the gap with s_nop. It obeys the
// disputed rules too.
#include "compiler/si/passes.hpp"
#include "isa/si/hazards.hpp"

#include <algorithm>

namespace lanewise::si::codegen {
namespace {

struct Gap {
    unsigned states = 0;
    const WaitStateRule* rule = nullptr;
};

class Padder {
public:
    explicit Padder(Listing& listing)
        : entries_(listing.entries), branches_to_(listing.label_names.size()), gaps_(entries_.size()) {
        for (size_t at = 0; at < entries_.size(); ++at)
            if (entries_[at].target)
                branches_to_[size_t(*entries_[at].target)].push_back(at);
    }

    void run() {
        for (size_t at = 0; at < entries_.size(); ++at)
            if (!entries_[at].label)
                look_before(at, 0, entries_[at].instruction, gaps_[at]);
        if (std::ranges::all_of(gaps_, [](Gap gap) { return gap.states == 0; }))
            return;
        std::vector<Entry> padded;
        for (size_t at = 0; at < entries_.size(); ++at) {
            if (const Gap gap = gaps_[at]; gap.states != 0)
                padded.push_back({.instruction = {.opcode = Opcode::s_nop, .immediate = uint16_t(gap.states - 1)},
                                  .line = entries_[at].line,
                                  .remark = gap.rule->summary});
            padded.push_back(std::move(entries_[at]));
        }
        entries_ = std::move(padded);
    }

private:
    // `between` wait states lie between `later` and whatever comes before the entry at `at`.
    void look_before(size_t at, unsigned between, const Instruction& later, Gap& widest) const {
        if (between >= max_wait_states)
            return;
        if (entries_[at].label)
            for (const size_t branch : branches_to_[size_t(*entries_[at].label)])
                look_at(branch, between, later, widest);
        if (at != 0 && entries_[at - 1].falls_through())
            look_at(at - 1, between, later, widest);
    }

    void look_at(size_t at, unsigned between, const Instruction& later, Gap& widest) const {
        if (!entries_[at].label) {
            const WaitStateRule* rule = wait_state_rule(entries_[at].instruction, later);
            if (rule != nullptr && rule->states > between + widest.states)
                widest = {rule->states - between, rule};
            between += wait_states_supplied(entries_[at].instruction) + (&gaps_[at] == &widest ? 0 : gaps_[at].states);
        }
        look_before(at, between, later, widest);
    }

    std::vector<Entry>& entries_;
    std::vector<std::vector<size_t>> branches_to_;
    std::vector<Gap> gaps_; // the nops before each entry, as far as they are decided
};

}

void insert_wait_states(Listing& listing) { Padder(listing).run(); }

}
