#pragma once

#include "tests/harness/harness.hpp"

#include <optional>

// Runs a job on a chip of each generation: optimised, at -O0, and from SPIR-V that has been through spirv-opt -O. The
// compiler checks its code after every pass, and the simulator's default checks are on.
namespace lanewise::test {

void check_every_way(const std::string& job_path);

// A shader that reads the buffer `inputs` and should fill the buffer `results` with `expected`.
struct Computation {
    std::string glsl;
    uint32_t groups = 1;
    std::vector<uint32_t> inputs;
    std::vector<uint32_t> expected;
    std::optional<double> tolerance; // makes the results floats
};

void check_every_way(const Computation& computation);

}
