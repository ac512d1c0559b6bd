#pragma once

#include "compiler/ir/ir.hpp"

namespace lanewise::ir {

// What a machine can afford, in elements.
struct ArrayLimits {
    uint32_t selects;   // an index that differs by lane and can reach no more than this many becomes selects
    uint32_t one_array; // the longest array that stays in registers
    uint32_t all_arrays;
    // An array goes to scratch if an index that differs by lane can reach more than this.
    uint32_t divergent_reach = ~0U;
};

// Where each Variable that is left lives.
struct ArrayPlan {
    std::vector<std::optional<uint32_t>> scratch_offsets; // in bytes; unset for an array in registers
    uint32_t scratch_bytes = 0;                           // for each lane
};

bool expand_small_indexing(Shader& shader, const ArrayLimits& limits);
ArrayPlan place_arrays(const Shader& shader, const ArrayLimits& limits);

std::string print(const Shader& shader, const ArrayPlan& plan);

}
