#pragma once

#include "compiler/frontend/hlsl/semantic/context.hpp"

namespace lanewise::compiler::hlsl {

void emit_statement(Context& context, const Statement& statement);

}
