#pragma once

#include "compiler/frontend/hlsl/semantic/context.hpp"

// Name lookup.
namespace lanewise::compiler::hlsl {

void declare_symbol(Context& context, const Name& name, Symbol symbol);
Operand resolve_variable(Context& context, const Name& name);
const Type* find_declared_type(Context& context, const Name& name);

// The scope that the qualifiers of `name` lead to, or the current one.
Scope& resolve_qualifiers(Context& context, const Name& name);
Scope& resolve_namespace(Context& context, const Name& name);

// The overloads of the nearest scope that has any.
std::vector<Function*> find_functions(Context& context, const Name& name);
std::vector<Function*> find_methods(Context& context, const Structure& structure, const Name& name);

// Reports an undeclared name, with the feature that it belongs to or a similar name that is declared.
[[noreturn]] void fail_undeclared(Context& context, const Name& name, std::string_view kind);

}
