#pragma once

#include "simulator/simulator.hpp"

#include <atomic>

namespace lanewise::debugger {

struct Interrupted : std::exception {};

// How another thread follows long work, and ends it.
struct Control {
    std::atomic<bool> interrupt = false;
    std::atomic<uint64_t> group = 0;
    std::atomic<uint64_t> tick = 0;

    void throw_if_interrupted() const {
        if (interrupt.load(std::memory_order_relaxed))
            throw Interrupted();
    }

    // The same options, for a whole run of the simulator that this follows and can cancel.
    sim::Options following(sim::Options options) {
        options.progress = [this](uint64_t done, uint64_t /*all*/) {
            group = done;
            return !interrupt;
        };
        return options;
    }
};

// Does some work on a thread that must not throw. Returns why it failed, or nothing if it ended or was interrupted.
std::string complaint_of(const std::function<void()>& work);

}
