#pragma once

#include "compiler/frontend/hlsl/semantic/context.hpp"

// The expressions that select a variable or a part of a value: names, members, swizzles and subscripts.
namespace lanewise::compiler::hlsl {

Operand evaluate_name(Context& context, const Name& name);
Operand evaluate_member(Context& context, const Expression& expression);
Operand evaluate_index(Context& context, const Expression& expression);

}
