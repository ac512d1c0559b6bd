#pragma once

#include "compiler/frontend/hlsl/semantic/context.hpp"

// From the syntax of a type to the type.
namespace lanewise::compiler::hlsl {

// Also declares a structure or an enumeration that `syntax` defines.
Type resolve_type(Context& context, const TypeSyntax& syntax);

// Makes arrays of `type`. Only the outermost of `dimensions` may have no size.
Type apply_dimensions(Context& context, Type type, const Expressions& dimensions);

void declare_type_aliases(Context& context, const Declaration& declaration);

}
