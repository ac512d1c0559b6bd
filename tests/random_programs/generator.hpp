#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

namespace lanewise::test {

// A well-defined GLSL compute shader for two workgroups, and what a plain host computation says it does. It reads the
// buffers `inputs` and `table` and the push constants `k0` and `k1`, uses `spare`, and writes the buffer `outputs`.
struct RandomProgram {
    static constexpr unsigned groups = 2;
    // `table` is a ramp from 0, too long for one R600 clause to lock in the constant cache.
    static constexpr uint32_t table_words = 2048, table_step = 2654435761;

    std::string source;
    std::vector<uint32_t> inputs;
    uint32_t k0, k1;
    std::vector<uint32_t> expected;
    unsigned pieces; // the statements and expressions that can be left out
};

// Leaving pieces out, by their numbers, changes nothing else in the program. That is how a failure is shrunk.
RandomProgram generate_program(uint32_t seed, bool with_subgroups, const std::set<unsigned>& left_out = {});

}
