#include "compiler/frontend/hlsl/syntax/parser.hpp"

#include <algorithm>
#include <ranges>

namespace lanewise::compiler::hlsl {
namespace {

constexpr std::pair<std::string_view, Modifier> modifier_keywords[] = {
    {"const", Modifier::const_},
    {"static", Modifier::static_},
    {"uniform", Modifier::uniform},
    {"extern", Modifier::extern_},
    {"groupshared", Modifier::groupshared},
    {"in", Modifier::in},
    {"out", Modifier::out},
    {"inout", Modifier::in},
    {"inout", Modifier::out},
    {"row_major", Modifier::row_major},
    {"column_major", Modifier::column_major},
    {"precise", Modifier::precise},
    {"globallycoherent", Modifier::coherent},
    {"nointerpolation", Modifier::nointerpolation},
    {"noperspective", Modifier::noperspective},
    {"unsigned", Modifier::unsigned_},
    {"point", Modifier::other_stage},
    {"line", Modifier::other_stage},
    {"triangle", Modifier::other_stage},
    {"lineadj", Modifier::other_stage},
    {"triangleadj", Modifier::other_stage},
    {"vertices", Modifier::other_stage},
    {"indices", Modifier::other_stage},
    {"primitives", Modifier::other_stage},
    {"payload", Modifier::other_stage},
    {"linear", Modifier::ignored},
    {"centroid", Modifier::ignored},
    {"sample", Modifier::ignored},
    {"inline", Modifier::ignored},
    {"export", Modifier::ignored},
    {"shared", Modifier::ignored},
    {"volatile", Modifier::ignored},
    {"snorm", Modifier::ignored},
    {"unorm", Modifier::ignored},
};

}

bool Parser::is_type_keyword(std::string_view text) {
    return text == "struct" || text == "class" || text == "interface" || text == "enum";
}

bool Parser::is_type_name(std::string_view name) const {
    for (const auto& scope : scopes_ | std::views::reverse)
        if (const auto entry = scope.find(name); entry != scope.end())
            return entry->second;
    return is_builtin_type_(name);
}

// Words such as `sample` and `point` are also common names, so a word is a modifier only if another word follows it.
bool Parser::is_modifier(size_t distance) const {
    if (peek(distance).text == "unsigned")
        return is_builtin_type_(peek(distance + 1).text);
    return peek(distance + 1).is_identifier() &&
           std::ranges::contains(modifier_keywords | std::views::keys, peek(distance).text);
}

// Returns the distance of the last word of the qualified name that starts at `distance`.
size_t Parser::skip_qualified_name(size_t distance) const {
    distance += peek(distance).text == "::" ? 1 : 0;
    while (peek(distance).is_identifier() && peek(distance + 1).text == "::")
        distance += 2;
    return distance;
}

bool Parser::starts_type(size_t distance) const {
    const Token& token = peek(skip_qualified_name(distance));
    return token.is_identifier() && (is_modifier(distance) || is_type_keyword(token.text) || token.text == "unsigned" ||
                                     is_type_name(token.text));
}

bool Parser::starts_declaration() const {
    const size_t last = skip_qualified_name(0);
    return peek(last).is_identifier() &&
           (peek(last + 1).is_identifier() || (starts_type(0) && peek(last + 1).text != "("));
}

Modifiers Parser::parse_modifiers() {
    Modifiers modifiers;
    for (; is_modifier(0); advance())
        for (const auto& [keyword, modifier] : modifier_keywords)
            if (keyword == peek().text)
                modifiers.add(modifier);
    tree_.has_precise |= modifiers.has(Modifier::precise);
    return modifiers;
}

TypeSyntax* Parser::parse_type() {
    const DepthGuard guard = enter_nesting();
    TypeSyntax& type = tree_.type_nodes.emplace_back();
    type.modifiers = parse_modifiers();
    type.packs_row_major = peek().packs_row_major;
    type.name = {peek().text, peek().location};
    if (peek().text == "template")
        fail_unsupported(peek().location, "templates are not supported");
    if (peek().text == "enum")
        parse_enumeration(type);
    else if (is_type_keyword(peek().text))
        parse_structure(type);
    else if (accept("unsigned"))
        type.name.text = "uint";
    else if (is_builtin_type_(peek().text))
        advance();
    else if (peek().is_identifier() || peek().text == "::")
        type.name = parse_qualified_name();
    else
        fail_expected("a type");
    if (accept("<"))
        parse_template_arguments(type);
    while (peek().text == "const" && is_modifier(0))
        type.modifiers.add(parse_modifiers());
    return &type;
}

void Parser::parse_template_arguments(TypeSyntax& type) {
    if (peek().text != ">")
        type.element = parse_type();
    while (accept(","))
        type.arguments.push_back(parse_binary(get_binary_precedence("+")));
    expect_closing_angle();
}

// The lexer reads the end of Buffer<vector<int, 2>> as a shift.
void Parser::expect_closing_angle() {
    if (peek().text == ">>")
        tokens_[index_].text.remove_prefix(1);
    else
        expect(">");
}

Expressions Parser::parse_dimensions() {
    Expressions dimensions;
    while (accept("[")) {
        dimensions.push_back(peek().text == "]" ? nullptr : parse_expression());
        expect("]");
    }
    return dimensions;
}

void Parser::parse_structure(TypeSyntax& type) {
    const bool is_interface = advance().text == "interface";
    type.name = peek().text == "{" ? Name{"", peek().location} : parse_qualified_name();
    declare_name(type.name.text, true);
    if (peek().text != "{" && peek().text != ":")
        return;
    Declaration& structure =
        create_declaration(is_interface ? Declaration::Kind::interface : Declaration::Kind::structure);
    structure.declarators.push_back({type.name});
    if (accept(":"))
        structure.type = parse_type();
    // Only interfaces can follow the first base, and they add no members.
    while (structure.type != nullptr && accept(","))
        parse_type();
    expect("{");
    structure.children = parse_declarations(true);
    expect("}");
    type.definition = &structure;
}

void Parser::parse_enumeration(TypeSyntax& type) {
    expect("enum");
    if (!accept("class"))
        accept("struct");
    type.name = peek().is_identifier() ? parse_identifier() : Name{"", peek().location};
    declare_name(type.name.text, true);
    if (peek().text != "{" && peek().text != ":")
        return;
    Declaration& enumeration = create_declaration(Declaration::Kind::enumeration);
    enumeration.declarators.push_back({type.name});
    if (accept(":"))
        enumeration.type = parse_type();
    expect("{");
    while (peek().text != "}") {
        Name name = parse_identifier();
        enumeration.declarators.push_back(
            {.name = std::move(name), .initializer = accept("=") ? parse_assignment() : nullptr});
        if (!accept(","))
            break;
    }
    expect("}");
    type.definition = &enumeration;
}

}
