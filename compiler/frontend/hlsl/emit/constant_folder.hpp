#pragma once

#include "isa/interface.hpp"

#include <spirv/unified1/spirv.hpp>

#include <memory>
#include <span>

namespace lanewise::compiler::hlsl {

struct Constant {
    ScalarType type;
    uint64_t bits; // zero-extended
};

// One SPIR-V instruction on scalars.
struct Operation {
    spv::Op op;
    uint32_t extended_instruction = 0; // of GLSL.std.450, if `op` is OpExtInst
};

// Evaluates an operation by translating it to IR and running that with the simulator's arithmetic. A constant
// expression therefore has no implementation of its own that could disagree with the code for run time.
class ConstantFolder {
public:
    ConstantFolder();
    ~ConstantFolder();

    uint64_t fold(Operation operation, ScalarType result_type, std::span<const Constant> operands);

private:
    struct State;
    std::unique_ptr<State> state_; // created on first use
};

}
