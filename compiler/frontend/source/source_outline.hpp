#pragma once

#include "compiler/frontend/source/source_tokens.hpp"

#include <cstdint>

// The variable declarations and function definitions of preprocessed GLSL. All tokens are views of the source text.
namespace lanewise::compiler {

// One variable of a declaration: `b[2] = x` in `float a, b[2] = x;`.
struct Declarator {
    std::string_view name;
    Tokens array_sizes; // with their brackets
    Tokens initializer; // after the `=`
};

struct VariableDeclaration {
    enum class Scope : uint8_t {
        global,
        function, // directly in a function's body, so executed once for each call
        nested,   // in a compound statement or in the header of a `for` loop
    };

    Scope scope = Scope::global;
    Tokens type; // with its qualifiers
    std::vector<Declarator> declarators;
};

struct FunctionDefinition {
    std::vector<VariableDeclaration> parameters; // those that have a name
    std::string_view opening_brace;
};

struct SourceOutline {
    std::vector<VariableDeclaration> variables; // in source order, without the members of structures and blocks
    std::vector<FunctionDefinition> functions;
};

// Accepts any token sequence. Syntax errors are left for glslang to report.
SourceOutline parse_outline(Tokens tokens);

}
