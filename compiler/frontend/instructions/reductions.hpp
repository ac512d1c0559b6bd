#pragma once

#include "compiler/frontend/instructions/componentwise.hpp"

// Sums and the like across a wave.
namespace lanewise::compiler::spirv {

struct Reduction {
    Op op;
    Number identity;
};

std::optional<Reduction> reduction_of(Translation& t, const Instruction& in);

// Over the active lanes of each run of `cluster`, which is a power of two.
Number reduce(Calculator b, Reduction reduction, Number value, uint32_t cluster);

// Over the active lanes below each one, and if `inclusive`, itself.
Number scan(Calculator b, Reduction reduction, Number value, bool inclusive);

}
