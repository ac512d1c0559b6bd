#pragma once

#include "compiler/frontend/hlsl/syntax/lexer.hpp"

namespace lanewise::compiler::hlsl {

// Evaluates the expression of an #if or #elif, whose macros are already expanded.
bool evaluate_condition(TokenSpan tokens, const SourceLocation& directive);

}
