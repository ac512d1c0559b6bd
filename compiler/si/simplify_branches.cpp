// Selection lowers every `if` in full, since it cannot know which copies allocation will remove. This pass drops what
// turned out to be needless: branches over little or nothing, and writes to EXEC that nothing runs under.
#include "compiler/si/passes.hpp"

#include <algorithm>

namespace lanewise::si::codegen {
namespace {

using enum Opcode;
using Entries = std::vector<Entry>;

// A taken branch costs about as much as this many instructions.
constexpr size_t longest_unskipped = 4;

// Lane reads and scalar loads act even when EXEC is empty, and memory instructions are slow, so those stay skipped.
bool is_harmless_when_empty(const Entry& entry) {
    const Instruction& each = entry.instruction;
    return entry.label || is_scalar_alu(info(each).format) ||
           (is_vector_alu(info(each).format) && each.opcode != v_readfirstlane_b32 && each.opcode != v_readlane_b32);
}

bool sets_exec(const Entry& entry) { return !entry.label && entry.instruction.dst == exec; }

std::optional<Opcode> opposite(Opcode branch) {
    switch (branch) {
    case s_cbranch_scc0: return s_cbranch_scc1;
    case s_cbranch_scc1: return s_cbranch_scc0;
    case s_cbranch_execz: return s_cbranch_execnz;
    default: return std::nullopt;
    }
}

// Each rule looks at the entries from `at` on, and changes or drops the first few of them.
class Peephole {
public:
    explicit Peephole(Listing& listing)
        : entries_(listing.entries), position_(listing.label_names.size()), used_(position_.size()),
          dropped_(entries_.size()) {
        for (size_t at = 0; at < entries_.size(); ++at) {
            if (entries_[at].label)
                position_[size_t(*entries_[at].label)] = at;
            if (entries_[at].target)
                used_[size_t(*entries_[at].target)] = true;
        }
    }

    bool run() {
        for (size_t at = 0; at < entries_.size();)
            at += rewrite(at);
        // Entries stay where they are until now, since the rules go by their positions.
        return std::erase_if(entries_, [&](const Entry& each) { return dropped_[&each - entries_.data()]; }) != 0;
    }

private:
    // Whether the branch at `at` goes forwards, over no more than `most` instructions that all pass the test.
    template <class Test>
    bool only_skips(size_t at, size_t first, size_t most, Test test) const {
        const size_t end = position_[size_t(entries_[at].target.value())];
        for (size_t count = 0; first < end; ++first)
            if (!test(entries_[first]) || (!entries_[first].label && ++count > most))
                return false;
        return first == end;
    }

    bool goes_to(size_t at, size_t place) const {
        return only_skips(at, place, 0, [](const Entry&) { return true; });
    }

    bool is_needless(size_t at) const {
        const Entry& entry = entries_[at];
        if (entry.label)
            return !used_[size_t(*entry.label)];
        if (entry.target && goes_to(at, at + 1))
            return true;
        if (entry.is(s_cbranch_execz))
            return only_skips(at, at + 1, longest_unskipped, [](const Entry& each) {
                return is_harmless_when_empty(each) && !sets_exec(each) && !each.is(s_and_saveexec_b64);
            });
        if (!sets_exec(entry))
            return false;
        // Nothing reads the SCC of these, so a write that the next instruction overwrites does nothing.
        const auto next = std::find_if(entries_.begin() + ptrdiff_t(at) + 1, entries_.end(),
                                       [](const Entry& each) { return !each.label; });
        return next->is(s_endpgm) || (sets_exec(*next) && !overlaps(registers_read(next->instruction), {exec, 2}));
    }

    // A break with nothing to copy switches the leaving lanes on, only to switch to the others.
    bool is_bare_break(size_t at) const {
        const Entry &enter = entries_[at], &leave = entries_[at + 1];
        return enter.is(s_and_saveexec_b64) && enter.result_read_once && leave.is(s_andn2_b64) && sets_exec(leave) &&
               leave.instruction.src[0] == enter.instruction.dst &&
               leave.instruction.src[1] == enter.instruction.src[0];
    }

    bool skips_a_jump(size_t at) const {
        return entries_[at].target && opposite(entries_[at].instruction.opcode) && entries_[at + 1].is(s_branch) &&
               goes_to(at, at + 2);
    }

    // Returns how many entries it has dealt with.
    size_t rewrite(size_t at) {
        if (is_needless(at)) {
            dropped_[at] = true;
            return 1;
        }
        const bool is_last = at + 1 == entries_.size();
        if (!is_last && is_bare_break(at)) {
            dropped_[at] = true;
            entries_[at + 1].instruction.src[0] = exec;
            return 2;
        }

        if (is_last || !skips_a_jump(at))
            return 1;
        entries_[at].instruction.opcode = opposite(entries_[at].instruction.opcode).value();
        entries_[at].target = entries_[at + 1].target;
        dropped_[at + 1] = true;
        return 2;
    }

    Entries& entries_;

    std::vector<size_t> position_; // of each label
    std::vector<bool> used_;
    std::vector<bool> dropped_;
};

}

void simplify_branches(Listing& listing) {
    while (Peephole(listing).run()) {
    }
}

}
