#pragma once

#include "compiler/backend/registers.hpp"

namespace lanewise::backend {

// Which steps of a block have to come before which. Memory takes part as cells of temps that stand for it.
struct DependencyGraph {
    enum class Kind : uint8_t {
        true_,  // the later step reads what the earlier one writes
        output, // both write the same cell
        anti,   // the later step overwrites what the earlier one reads
    };
    struct Edge {
        uint32_t to;
        Kind kind;
    };

    explicit DependencyGraph(std::span<const Step> steps);

    std::vector<std::vector<Edge>> successors;
    std::vector<uint32_t> predecessor_counts;
    std::vector<uint32_t> heights; // the steps in the longest chain that starts at each
};

}
