#pragma once

#include "driver/debugger/replay/timeline.hpp"

// Every way of running, forwards or back, is a search for the nearest instruction that something has to say about.
namespace lanewise::debugger {

struct Stop {
    std::string reason;
    LaneMask lanes = 0;         // those that it is about
    std::optional<Place> place; // and where they hold the value
    bool is_past = false;       // it shows the state after the instruction, rather than before
    bool is_finding = false;
};

// Looks at one instruction after another. It may keep state from before() to after(), but no longer.
class Probe {
public:
    virtual ~Probe() = default;

    virtual std::optional<Stop> before(const Timeline& /*timeline*/, uint32_t /*wave*/) { return std::nullopt; }
    virtual std::optional<Stop> after(const Timeline& /*timeline*/, uint32_t /*wave*/) { return std::nullopt; }
};

struct Hit {
    Time time;
    uint32_t wave = 0;
    Stop stop;
};

enum class Reach : uint8_t { workgroup, job };

// The nearest hit that is not at `from` itself. Going forwards, one there counts if it is not `wave`'s.
std::optional<Hit> search(Timeline& timeline, Probe& probe, Time from, uint32_t wave, Direction direction, Reach reach);

}
