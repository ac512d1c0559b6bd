#pragma once

#include "compiler/frontend/hlsl/semantic/context.hpp"

namespace lanewise::compiler::hlsl {

Value evaluate_unary(Context& context, const Expression& expression); // prefix and postfix
Value evaluate_binary(Context& context, const Expression& expression);
Value evaluate_assignment(Context& context, const Expression& expression);
Value evaluate_conditional(Context& context, const Expression& expression);

struct Effects {
    bool has_side_effects = false; // or depends on which other lanes are active
    bool may_read_out_of_range = false;
};

// A conservative estimate from the syntax alone.
Effects find_effects(Context& context, const Expression& expression);

}
