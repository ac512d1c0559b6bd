#pragma once

#include "compiler/ir/ir.hpp"

namespace lanewise::ir {

using OperandBits = std::array<uint32_t, 6>;
using ResultBits = std::array<uint32_t, 3>;

// Nothing unless all of the instruction's operands are constants.
std::optional<OperandBits> constant_operands(const ValueTable& values, const Instruction& instruction);

// The bits that the hardware gives for an operation on these operands, if that depends on them alone.
std::optional<uint32_t> evaluate(Op op, const OperandBits& operands);

// The same for the operations with the trait `wide`, which may have several results.
ResultBits evaluate_wide(Op op, const OperandBits& operands);

// The constants that such an instruction gives, or none unless all its operands are constants.
Values fold_wide(ValueTable& values, const Instruction& instruction);

}
