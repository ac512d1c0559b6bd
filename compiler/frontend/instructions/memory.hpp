#pragma once

#include "compiler/frontend/interface/blocks.hpp"

namespace lanewise::compiler::spirv {

Scalars load(Translation& t, const Pointer& pointer);
void store(Translation& t, const Pointer& pointer, const Scalars& scalars);

// The same for the value with an id, together with any handles in it.
void define_loaded(Translation& t, const Instruction& in, const Pointer& pointer);
void store_value(Translation& t, const Pointer& pointer, Id value);

// An access to where the pointer leads, with its address and no other operand.
ir::Instruction access_at(Translation& t, Op op, const Pointer& pointer);

// Has `access` make `count` words from a pointer whose slot is known, and notes what that does to the block. An
// instruction names its slot, so a dynamic index into an array of blocks is a test for each block.
Scalars access_words(Translation& t, const Pointer& pointer, Access kind, size_t count,
                     const std::function<Scalars(const Pointer&)>& access);

}
