#pragma once

#include "simulator/si/listing.hpp"

namespace lanewise::sim::si {

// Which of a wave's in-flight state has to be checked and updated when it executes one site.
struct Watch {
    bool counters = false;
    bool wait_states = false;
    bool has_unwaited_store = false; // it is a barrier, and a store to shared memory may be in flight
};

// Follows every path through the code, and watches only what could lead to a finding on one of them. Correct code thus
// mostly runs with nothing watched. A path that no wave takes costs time, but is never reported.
std::vector<Watch> plan_watches(const Listing& listing);

// Reports all that the same analysis finds, whether or not a wave would go that way. A path ends at a computed jump,
// but goes on after a call.
Findings check_every_path(const Listing& listing);

}
