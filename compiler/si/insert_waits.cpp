// Memory operations finish long after they issue, and the hardware does not stop a register from being used too soon.
// This pass follows every path to find what may be in flight at each instruction, and puts the weakest s_waitcnt that
// is enough before it.
//
// A counter says only how many operations are outstanding. If they finish in order, one that has had n more issued
// behind it is done when the counter is down to n. Scalar loads finish in any order, so only zero covers one.
//
// A register in flight may not be overwritten either, even if nothing would have read it: the load would land later.
// An s_waitcnt that is already there, as before a barrier, is trimmed to the counters that are not at zero anyway.
#include "compiler/si/passes.hpp"
#include "isa/si/counters.hpp"
#include "isa/si/printer.hpp"

#include <algorithm>
#include <utility>

namespace lanewise::si::codegen {
namespace {

struct Need {
    WaitCounts counts;
    Operand cause; // one register that calls for it
    bool is_for_store = false;
};

class InFlight {
public:
    // Adds what `entry` has to wait for.
    Need needed_by(const Entry& entry, Need need = {}) const {
        if (entry.is(Opcode::s_waitcnt)) {
            for (const Counter counter : all_counters)
                if (busy_[size_t(counter)])
                    need.counts[counter] = WaitCounts::decode(entry.instruction.immediate)[counter];
            return need;
        }
        if (guards_.empty())
            return need;
        RegisterList read = registers_read(entry.instruction), written = registers_written(entry.instruction);
        if (entry.array.count != 0)
            (info(entry.instruction).has(Flag::relative_destination) ? written : read).push_back(entry.array);
        for (const Guard& guard : guards_) {
            const Counter counter = counter_of(guard.event);
            const RegisterRange guarded{Operand(guard.code), 1};
            if (guard.behind < need.counts[counter] &&
                (overlaps(written, guarded) || (counter != Counter::exp && overlaps(read, guarded)))) {
                need.counts[counter] = guard.behind;
                need.cause = guarded.first;
                need.is_for_store = counter == Counter::exp;
            }
        }
        return need;
    }

    void wait_for(WaitCounts wait) {
        std::erase_if(guards_, [&](const Guard& guard) { return wait[counter_of(guard.event)] <= guard.behind; });
        for (const Counter counter : all_counters)
            busy_[size_t(counter)] &= wait[counter] != 0;
    }

    void issue(const Instruction& instruction) {
        for (const RaisedEvent& raised : events_raised(instruction)) {
            const Counter counter = counter_of(raised.event);
            busy_[size_t(counter)] = true;
            // The counter's highest value means no wait, so an older operation is covered by the one below.
            for (Guard& guard : guards_)
                if (finishes_in_order(guard.event, raised.event))
                    guard.behind = std::min(guard.behind + 1, info(counter).max - 1);
            for (const RegisterRange range : raised.guarded)
                for (unsigned i = 0; i < range.count; ++i)
                    add({range.first.code() + i, raised.event, 0});
        }
    }

    // Where paths meet, anything in flight on either is. Returns whether that is news.
    bool merge(const InFlight& other) {
        bool changed = false;
        for (const Guard& guard : other.guards_)
            changed |= add(guard);
        for (size_t counter = 0; counter < busy_.size(); ++counter)
            changed |= other.busy_[counter] && !std::exchange(busy_[counter], true);
        return changed;
    }

    bool guards_nothing() const { return guards_.empty(); }

private:
    struct Guard {
        unsigned code; // of a register
        Event event;
        uint8_t behind; // how many operations that finish later have been issued since
    };

    // Of two guards on one register, that with the fewer operations behind it counts.
    bool add(Guard guard) {
        const auto known = std::ranges::find_if(
            guards_, [&](const Guard& each) { return each.code == guard.code && each.event == guard.event; });
        if (known == guards_.end())
            guards_.push_back(guard);
        else if (guard.behind < known->behind)
            *known = guard;
        else
            return false;
        return true;
    }

    std::vector<Guard> guards_;
    std::array<bool, 3> busy_{}; // by counter: it may be above zero
};

class WaitInserter {
public:
    explicit WaitInserter(Listing& listing)
        : listing_(listing), at_label_(listing.label_names.size()), last_branch_to_(at_label_.size()) {
        for (size_t at = 0; at < listing.entries.size(); ++at)
            if (const std::optional<Label> target = listing.entries[at].target)
                last_branch_to_[size_t(*target)] = at;
    }

    void run() {
        while (walk()) {
        }
        std::vector<Entry> with_waits;
        with_waits.reserve(listing_.entries.size() + waits_.size());
        auto wait = waits_.begin();
        for (size_t at = 0; at < listing_.entries.size(); ++at) {
            Entry& entry = listing_.entries[at];
            if (wait != waits_.end() && wait->before == at)
                with_waits.push_back(instruction_for((wait++)->need, at));
            if (!entry.is(Opcode::s_waitcnt))
                with_waits.push_back(std::move(entry));
        }
        listing_.entries = std::move(with_waits);
    }

private:
    struct Wait {
        size_t before;
        Need need;
    };

    // Returns whether a backward branch brought news to a label that the walk had passed.
    bool walk() {
        bool again = false;
        InFlight state;
        std::vector<bool> passed(at_label_.size());
        waits_.clear();
        for (size_t at = 0; const Entry& entry : listing_.entries) {
            const Need need =
                entry.label ? needed_by_loop(at, last_branch_to_[size_t(*entry.label)], state) : state.needed_by(entry);
            if (need.counts != WaitCounts{}) {
                state.wait_for(need.counts);
                waits_.push_back({at, need});
            }
            if (entry.label) {
                state.merge(at_label_[size_t(*entry.label)]);
                passed[size_t(*entry.label)] = true;
            } else {
                state.issue(entry.instruction);
            }
            if (entry.target)
                again |= at_label_[size_t(*entry.target)].merge(state) && passed[size_t(*entry.target)];
            if (!entry.falls_through())
                state = {};
            ++at;
        }
        return again;
    }

    // Even a wait that has nothing to wait for takes its turn, so one for a load from before a loop goes before it.
    Need needed_by_loop(size_t first, size_t last, const InFlight& state) const {
        Need need;
        for (size_t at = first; at < last && !state.guards_nothing(); ++at)
            if (const Entry& entry = listing_.entries[at]; !entry.label && !entry.is(Opcode::s_waitcnt))
                need = state.needed_by(entry, need);
        return need;
    }

    Entry instruction_for(const Need& need, size_t before) const {
        const bool is_before_loop = listing_.entries[before].label.has_value();
        std::string why =
            need.cause.is_none()
                ? "earlier accesses have to finish first"
                : std::format("{} {}{}",
                              need.is_for_store ? "a store or export has yet to read" : "a load has yet to fill",
                              print(RegisterRange{need.cause, 1}), is_before_loop ? ", which the loop uses" : "");
        return {.instruction = {.opcode = Opcode::s_waitcnt, .immediate = need.counts.encode()},
                .line = listing_.entries[before + (is_before_loop ? 1 : 0)].line,
                .remark = std::move(why)};
    }

    Listing& listing_;
    std::vector<InFlight> at_label_; // what branches bring
    std::vector<size_t> last_branch_to_;
    std::vector<Wait> waits_;
};

}

void insert_waits(Listing& listing) { WaitInserter(listing).run(); }

}
