#pragma once

#include "compiler/ir/ir.hpp"
#include "driver/launch/dispatch.hpp"

#include <map>

// What a compute shader's IR means, with no machine in between.
namespace lanewise::driver {

// The last store to one dword of a buffer.
struct Store {
    uint64_t order = 0; // among all stores, from 1. It is 0 if there was none
    Extent workgroup{};
    uint32_t invocation = 0;
    SourceLine line;
    bool is_undefined = false; // so any value is right
};

using Stores = std::map<uint64_t, std::vector<Store>>; // by the buffer's address, and then by dword

// Runs the shader in place of the dispatch's program. Throws an InputError for one that uses images, that runs longer
// than `max_steps` in a workgroup, or whose course depends on an undefined value; and
// if `progress` cancels it.
Stores interpret(const ir::Shader& shader, const Dispatch& dispatch, sim::Memory& memory, const sim::Options& options);

}
