#pragma once

#include "compiler/frontend/hlsl/semantic/declarations.hpp"

// The inputs and outputs of the entry point. Each scalar or vector in them is a SPIR-V variable of its own.
namespace lanewise::compiler::hlsl {

// Both return or take one value for each of `variables`.
std::vector<Value> read_inputs(Context& context, const std::vector<Variable>& variables);
void write_outputs(Context& context, const std::vector<Variable>& variables, const std::vector<Value>& values,
                   std::vector<ExecutionMode>& modes);

// Whether the variable, or a member of it, has a semantic that starts with `prefix`, which is in lower case.
bool has_semantic(const Variable& variable, std::string_view prefix);

}
