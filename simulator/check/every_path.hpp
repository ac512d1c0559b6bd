#pragma once

#include "simulator/finding.hpp"

#include <span>

namespace lanewise::sim {

struct PathReport {
    std::vector<Finding> findings; // with no wave, lanes or count
    size_t instructions = 0;
    bool has_computed_jumps = false; // whose targets were not checked
};

// Checks all that needs no data, on every path from the program's entry: waits, wait states, groups, clauses, the
// stack's size, and that each instruction is legal. On SI, paths also begin at the addresses in `functions`.
PathReport check_every_path(const Program& program, std::span<const uint32_t> functions = {});

}
