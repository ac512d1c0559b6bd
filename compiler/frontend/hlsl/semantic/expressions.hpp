#pragma once

#include "compiler/frontend/hlsl/semantic/context.hpp"

namespace lanewise::compiler::hlsl {

// Checks `expression` and emits its code. Afterwards the context's location is that of `expression`.
Operand evaluate(Context& context, const Expression& expression);
Value evaluate_value(Context& context, const Expression& expression);

// Converts an expression or an initializer list to `type`, which may be an array with no size yet.
Value evaluate_initializer(Context& context, const Expression& initializer, const Type& type);

Scalar evaluate_condition(Context& context, const Expression& expression);

// `purpose` completes the message "... must be a constant integer".
int64_t evaluate_integer_constant(Context& context, const Expression& expression, std::string_view purpose);

// The argument at `index` of an attribute.
uint32_t evaluate_attribute(Context& context, const Attribute& attribute, size_t index);
std::string_view get_attribute_string(const Attribute& attribute);

}
