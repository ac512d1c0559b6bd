#pragma once

#include "compiler/backend/timeline.hpp"

namespace lanewise::backend {

// Temps that are placed together, so that the copies between them vanish.
struct Bundle {
    ShortList<Temp, 2> temps;     // the first is the widest, and its shape is the bundle's; empty once absorbed
    ShortList<Timeline, 1> cells; // one for each part of that temp
};

struct Bundles {
    struct Membership {
        uint32_t bundle;
        uint32_t first_cell;
    };

    std::vector<Bundle> all;
    std::vector<Membership> of_temp;
};

// Joins the two sides of each copy whose lifetimes and shapes allow it, those in the deepest loops first.
Bundles coalesce(const RegisterProblem& problem, const Liveness& liveness);

}
