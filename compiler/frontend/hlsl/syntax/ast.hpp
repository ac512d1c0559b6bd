#pragma once

#include "compiler/frontend/hlsl/syntax/diagnostics.hpp"

#include <deque>
#include <optional>
#include <set>
#include <vector>

// The syntax tree. It holds what the source says; names and types are resolved in semantic/.
namespace lanewise::compiler::hlsl {

struct Expression;
struct Statement;
struct Declaration;

using Expressions = std::vector<const Expression*>;
using Declarations = std::vector<const Declaration*>;

struct Name {
    std::string_view text;
    SourceLocation location;
    std::vector<std::string_view> qualifiers; // A and B in A::B::name. An empty first one is the global namespace
};

enum class Modifier : uint8_t {
    const_,
    static_,
    uniform,
    extern_,
    groupshared,
    in,
    out,
    row_major,
    column_major,
    precise,
    coherent,
    nointerpolation,
    noperspective,
    unsigned_,
    other_stage, // a parameter of a geometry or mesh shader
    ignored,     // has no effect on the code, such as `inline` or `centroid` with one sample in a pixel
};

class Modifiers {
public:
    bool has(Modifier modifier) const { return (bits_ >> unsigned(modifier) & 1) != 0; }
    void add(Modifier modifier) { bits_ |= 1U << unsigned(modifier); }
    void add(Modifiers others) { bits_ |= others.bits_; }

private:
    uint32_t bits_ = 0;
};

struct TypeSyntax {
    Name name;
    Modifiers modifiers;
    std::optional<bool> packs_row_major;     // from #pragma pack_matrix
    const TypeSyntax* element = nullptr;     // the first template argument
    Expressions arguments;                   // the other template arguments
    Expressions dimensions;                  // in a cast to an array
    const Declaration* definition = nullptr; // of a structure or an enumeration that is defined here
};

struct Expression {
    enum class Kind : uint8_t {
        literal,
        name,
        unary,   // with prefix ++ and --
        postfix, // ++ and --
        binary,
        assignment,
        conditional,
        comma,
        index,
        member,
        call,
        method_call, // the object is the first operand
        cast,
        constructor,
        size_of,
        initializer_list,
    };

    Kind kind;
    Name name; // also the spelling of an operator or a literal
    Expressions operands;
    const TypeSyntax* type = nullptr; // of a cast, a constructor or sizeof, or a method's template argument

    const SourceLocation& location() const { return name.location; }
};

struct Attribute {
    std::string name; // in lower case, such as "numthreads" or "vk::binding"
    SourceLocation location;
    Expressions arguments;
};

using Attributes = std::vector<Attribute>;

inline const Attribute* find_attribute(const Attributes& attributes, std::string_view name) {
    for (const Attribute& attribute : attributes)
        if (attribute.name == name)
            return &attribute;
    return nullptr;
}

struct Statement {
    enum class Kind : uint8_t {
        block,
        declaration,
        expression,
        if_,
        for_, // or while
        do_while,
        switch_,
        case_label, // `default` has no expression
        break_,
        continue_,
        return_,
        discard,
    };

    Kind kind;
    SourceLocation location;
    SourceLocation end_location; // of a block's closing brace
    Attributes attributes;
    const Expression* expression = nullptr; // the value or the condition
    const Expression* increment = nullptr;
    const Statement* initializer = nullptr;
    const Declaration* declaration = nullptr;
    std::vector<const Statement*> children; // a block's statements, a loop's body, or an if's branches
};

struct Declarator {
    Name name;
    Expressions dimensions; // the outermost first; null if it has no size
    std::string_view semantic;
    std::optional<uint32_t> register_index;
    std::optional<uint32_t> packed_offset;   // in bytes
    std::optional<uint32_t> register_offset; // in bytes, from register(c0), which counts only outside a cbuffer
    uint32_t register_space = 0;
    const Expression* initializer = nullptr;
};

struct Declaration {
    enum class Kind : uint8_t {
        variables,
        type_alias,
        function,
        structure,
        interface,
        enumeration, // the first declarator is its name, and the others its enumerators
        constant_buffer,
        texture_buffer,
        namespace_,
        using_namespace,
    };

    Kind kind;
    Attributes attributes;
    const TypeSyntax* type = nullptr; // also a function's return type, or a structure's base
    std::vector<Declarator> declarators;
    Declarations children; // parameters or members
    const Statement* body = nullptr;

    const Name& name() const { return declarators.at(0).name; }
};

struct SyntaxTree {
    Declarations declarations;
    std::set<std::string_view> called_names;
    bool has_precise = false;
    bool has_explicit_locations = false; // [[vk::location]] occurs

    // These own the nodes, so that destroying a deep tree takes no recursion.
    std::deque<Expression> expression_nodes;
    std::deque<Statement> statement_nodes;
    std::deque<Declaration> declaration_nodes;
    std::deque<TypeSyntax> type_nodes;
};

}
