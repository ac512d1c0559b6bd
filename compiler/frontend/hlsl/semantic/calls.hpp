#pragma once

#include "compiler/frontend/hlsl/semantic/context.hpp"

namespace lanewise::compiler::hlsl {

Value evaluate_call(Context& context, const Expression& expression);
Value evaluate_method_call(Context& context, const Expression& expression);

// `object` is the `this` of a method.
Value call_function(Context& context, Function& function, Operands arguments, std::optional<Operand> object = {});

}
