#pragma once

#include "compiler/frontend/hlsl/semantic/context.hpp"

namespace lanewise::compiler::hlsl {

// A declaration outside any function. The code of a static variable's initializer goes into the current function.
void declare(Context& context, const Declaration& declaration);

void declare_local(Context& context, const Declaration& declaration);

// One declarator of a declaration, with its type.
struct Variable {
    Type type;
    const Declaration& declaration;
    const Declarator& declarator;

    const Name& name() const { return declarator.name; }
    bool has(Modifier modifier) const { return declaration.type->modifiers.has(modifier); }
    const Attribute* find_attribute(std::string_view attribute) const {
        return hlsl::find_attribute(declaration.attributes, attribute);
    }
};

}
