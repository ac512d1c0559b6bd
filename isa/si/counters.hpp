#pragma once

#include "isa/si/registers.hpp"

// Memory operations finish long after they issue. Three counters say how many are in flight, and s_waitcnt blocks
// until each is at or below a limit (Sea Islands ISA manual, section 4.4).
namespace lanewise::si {

enum class Counter : uint8_t { vm, exp, lgkm };

inline constexpr std::array all_counters{Counter::vm, Counter::exp, Counter::lgkm};

struct CounterInfo {
    const char* name;
    uint8_t shift; // of its field in s_waitcnt
    uint8_t max;   // as a limit this means no wait. A counter that has reached it stalls the next operation
};

constexpr CounterInfo info(Counter counter) {
    return std::array<CounterInfo, 3>{
        {{"vmcnt", 0, 15}, {"expcnt", 4, 7}, {"lgkmcnt", 8, 15}}}[static_cast<size_t>(counter)];
}

// The operand of s_waitcnt. It starts as no wait at all.
struct WaitCounts {
    std::array<uint8_t, 3> limits{info(Counter::vm).max, info(Counter::exp).max, info(Counter::lgkm).max};

    constexpr uint8_t& operator[](Counter counter) { return limits[static_cast<size_t>(counter)]; }
    constexpr uint8_t operator[](Counter counter) const { return limits[static_cast<size_t>(counter)]; }

    static constexpr WaitCounts decode(unsigned immediate) {
        WaitCounts counts;
        for (const Counter counter : all_counters)
            counts[counter] = immediate >> info(counter).shift & info(counter).max;
        return counts;
    }

    constexpr uint16_t encode() const {
        uint16_t immediate = 0;
        for (const Counter counter : all_counters)
            immediate |= (*this)[counter] << info(counter).shift;
        return immediate;
    }

    bool operator==(const WaitCounts&) const = default;
};

// Something that a counter waits for.
enum class Event : uint8_t {
    // vmcnt: the access has finished.
    buffer_access, // any vector-memory instruction without a sampler
    sampler_access,
    // expcnt: the data VGPRs have been read.
    store_data,
    gds_data,
    colour_export,
    position_export,
    parameter_export,
    // lgkmcnt: the access has finished.
    lds_access,
    gds_access,
    message,
    scalar_load,
};

inline constexpr size_t event_count = static_cast<size_t>(Event::scalar_load) + 1;

constexpr Counter counter_of(Event event) {
    return event < Event::store_data ? Counter::vm : event < Event::lds_access ? Counter::exp : Counter::lgkm;
}

// Whether `earlier` is sure to finish before `later`. A limit of n covers an operation once n such have followed it.
constexpr bool finishes_in_order(Event earlier, Event later) {
    if (counter_of(earlier) == Counter::vm)
        return counter_of(later) == Counter::vm;
    return earlier == later && earlier != Event::scalar_load;
}

// Whether a load may target a register that an earlier one has yet to fill.
constexpr bool may_overwrite_pending(Event earlier, Event later) {
    return earlier == later && counter_of(earlier) == Counter::vm;
}

struct RaisedEvent {
    Event event = Event::buffer_access;
    uint8_t amount = 1; // what it adds to its counter

    // Until a wait covers the event, these may not be written. Unless the counter is expcnt, they may not be read.
    RegisterList guarded;
};

FixedList<RaisedEvent, 2> events_raised(const Instruction& instruction);

}
