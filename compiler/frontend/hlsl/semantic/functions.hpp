#pragma once

#include "compiler/frontend/hlsl/semantic/context.hpp"

// A function is declared where it stands, but its body is emitted only once something calls it.
namespace lanewise::compiler::hlsl {

void declare_function(Context& context, const Declaration& declaration);

// The id of the instance of `function` for these passed arguments. A new one is added to the pending instances.
Id request_instance(Context& context, Function& function, const Operands& parameters);
void emit_pending_instances(Context& context);

// Reports the errors in functions that the entry point does not use. Call it after the module has been assembled.
void check_unused_functions(Context& context);

std::string describe_function(const Function& function);

}
