#pragma once

#include "simulator/si/listing.hpp"

// Keeps a wave's Scoreboard state by SI's rules, and says when an instruction breaks one.
namespace lanewise::sim::si {

// A register that is used before a wait covers the operation that guards it.
struct EarlyUse {
    PendingOperation operation;
    RegisterRange registers;
    bool is_read = false;
    WaitCounts needed; // covers everything that the instruction uses too early
};

// Whether an operation is pending in any lane in which the current instruction is active.
using LaneOverlapTest = std::function<bool(const PendingOperation&)>;

// The three wait counters, as the queue of operations that raised them, and the state of VCCZ that depends on them.
struct WaitCounters {
    const Listing& listing;
    Scoreboard& state;

    const RaisedEvent& raised_by(const PendingOperation& operation) const {
        return listing[operation.position].events[operation.event];
    }
    unsigned count(Counter counter) const;

    // `m0` is what a relative move adds to its registers. If it is not known, any register above them counts.
    // `address` is that of an image instruction, which may be longer than the instruction says.
    // Without `shares_lanes`, all lanes count.
    std::optional<EarlyUse> early_use(const Site& site, std::optional<uint32_t> m0, RegisterRange address = {},
                                      const LaneOverlapTest& shares_lanes = {}) const;

    bool is_shared_store(const PendingOperation& operation) const {
        return raised_by(operation).event == Event::lds_access && listing[operation.position].row().has(Flag::stores);
    }

    void execute(uint32_t position, LaneMask lanes) const;
    void wait(WaitCounts limits) const;

    // Adds whatever may be in flight on another path to the same place. Returns whether that changed anything.
    bool merge(const Scoreboard& other) const;

private:
    void issue(const PendingOperation& operation) const;
};

struct Hazard {
    const WaitStateRule* rule = nullptr;
    uint32_t first_position = 0;
    unsigned missing_states = 0;
};

// These give a finding its message and its fix.
void describe(Finding& finding, const WaitCounters& counters, uint32_t position, const EarlyUse& use);
void describe(Finding& finding, const Listing& listing, uint32_t position, const Hazard& hazard);
void describe_stale_vccz(Finding& finding, const Listing& listing, uint32_t position, uint32_t spoiler);

// Notes that an instruction runs after `step` others, and returns the worst hazard that it is the second of. An
// instruction may be left out if it is no s_nop, is part of no hazard and supersedes no write of one.
std::optional<Hazard> note_wait_states(const Listing& listing, Scoreboard& state, uint32_t position, uint64_t step);

}
