#include "compiler/frontend/hlsl/syntax/parser.hpp"
#include "compiler/frontend/limits.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <charconv>

namespace lanewise::compiler::hlsl {
namespace {

// An effect file's blocks and variables of these types configure the pipeline, which here a job does.
constexpr std::string_view effect_blocks[] = {"technique", "technique10", "technique11", "fxgroup"};
constexpr std::string_view effect_types[] = {
    "blendstate", "depthstencilstate", "rasterizerstate", "vertexshader", "pixelshader",      "geometryshader",
    "hullshader", "domainshader",      "computeshader",   "string",       "depthstencilview", "rendertargetview"};

// The number after the first `prefix_length` characters of `token`, as in t3 or space1.
uint32_t parse_register_number(const Token& token, size_t prefix_length) {
    const char* const end = token.text.data() + token.text.size();
    uint32_t number = 0;
    const auto result = std::from_chars(token.text.data() + std::min(prefix_length, token.text.size()), end, number);
    if (result.ec != std::errc() || result.ptr != end)
        fail(token.location, "expected a register such as t0, c1 or space2, found '{}'", token.text);
    return number;
}

uint32_t parse_constant_register(const Token& token) {
    constexpr uint32_t register_count = 4096, register_bytes = 16;
    const uint32_t index = parse_register_number(token, 1);
    if (lower_case(token.text)[0] != 'c' || index >= register_count)
        fail(token.location, "expected a register from c0 to c{}, found '{}'", register_count - 1, token.text);
    return index * register_bytes;
}

}

Declaration& Parser::create_declaration(Declaration::Kind kind) { return tree_.declaration_nodes.emplace_back(kind); }

// Stops at a closing brace or the end of the file.
Declarations Parser::parse_declarations(bool are_members) {
    const DepthGuard guard = enter_nesting();
    Declarations declarations;
    while (peek().kind != Token::Kind::end && peek().text != "}")
        if (!accept(";") && !skip_effect_syntax())
            declarations.push_back(parse_declaration(parse_attributes(), are_members));
    return declarations;
}

bool Parser::skip_effect_syntax() {
    const std::string keyword = lower_case(peek().text);
    const bool is_block = std::ranges::contains(effect_blocks, keyword);
    if ((!is_block && !std::ranges::contains(effect_types, keyword)) || is_type_name(peek().text))
        return false;
    while (peek().kind != Token::Kind::end && peek().text != (is_block ? "{" : ";")) {
        if (peek().text == "<" || peek().text == "{")
            skip_brackets(peek().text, peek().text == "<" ? ">" : "}");
        else
            advance();
    }
    if (is_block)
        skip_brackets("{", "}");
    else
        expect(";");
    return true;
}

const Declaration* Parser::parse_declaration(Attributes attributes, bool is_member) {
    Declaration& declaration = accept("cbuffer")     ? parse_named_block(Declaration::Kind::constant_buffer)
                               : accept("tbuffer")   ? parse_named_block(Declaration::Kind::texture_buffer)
                               : accept("namespace") ? parse_named_block(Declaration::Kind::namespace_)
                               : accept("using")     ? parse_using()
                                                     : parse_variables_or_function(is_member);
    declaration.attributes = std::move(attributes);
    return &declaration;
}

Declaration& Parser::parse_named_block(Declaration::Kind kind) {
    Declaration& block = create_declaration(kind);
    block.declarators.push_back({peek().is_identifier() ? parse_identifier() : Name{"", peek().location}});
    parse_annotations(block.declarators[0]);
    expect("{");
    block.children = parse_declarations(false);
    expect("}");
    return block;
}

Declaration& Parser::parse_using() {
    const bool is_namespace = accept("namespace");
    Declaration& declaration =
        create_declaration(is_namespace ? Declaration::Kind::using_namespace : Declaration::Kind::type_alias);
    declaration.declarators.push_back({parse_qualified_name()});
    if (!is_namespace) {
        expect("=");
        declaration.type = parse_type();
        declaration.declarators[0].dimensions = parse_dimensions();
        declare_name(declaration.name().text, true);
    }
    expect(";");
    return declaration;
}

Declaration& Parser::parse_variables_or_function(bool is_member) {
    const Modifiers leading_modifiers = parse_modifiers();
    const bool is_alias = accept("typedef");
    Declaration& declaration =
        create_declaration(is_alias ? Declaration::Kind::type_alias : Declaration::Kind::variables);
    TypeSyntax* type = parse_type();
    type->modifiers.add(leading_modifiers);
    declaration.type = type;
    if (accept(";"))
        return declaration;
    do {
        if (peek().text == "operator")
            fail_unsupported(peek().location, "operator overloading is not supported");
        Name name = parse_qualified_name();
        if (peek().text == "(" && !is_alias && declaration.declarators.empty()) {
            declaration.declarators.push_back({std::move(name)});
            parse_function(declaration);
            return declaration;
        }
        if (is_alias || !is_member)
            declare_name(name.text, is_alias);
        declaration.declarators.push_back(parse_declarator(std::move(name), *type));
    } while (accept(","));
    expect(";");
    return declaration;
}

Declarator Parser::parse_declarator(Name name, const TypeSyntax& type) {
    Declarator declarator{std::move(name), parse_dimensions()};
    parse_annotations(declarator);
    // A sampler's state block is for the effect framework. A job gives the state.
    const bool is_sampler = lower_case(type.name.text).starts_with("sampler") && is_builtin_type_(type.name.text);
    if (is_sampler && peek().text == "=" && peek(1).text == "sampler_state")
        index_ += 2;
    if (is_sampler && peek().text == "{")
        skip_brackets("{", "}");
    else if (accept("="))
        declarator.initializer = parse_initializer();
    return declarator;
}

void Parser::parse_annotations(Declarator& declarator) {
    while (accept(":")) {
        if (peek().kind == Token::Kind::number)
            fail_unsupported(peek().location, "bit fields are not supported");
        if (accept("register"))
            parse_register(declarator);
        else if (accept("packoffset"))
            parse_packoffset(declarator);
        else
            declarator.semantic = parse_identifier().text;
    }
    if (peek().text == "<")
        skip_brackets("<", ">");
}

void Parser::parse_register(Declarator& declarator) {
    expect("(");
    do {
        const Token& token = advance();
        const std::string text = lower_case(token.text);
        const bool is_profile = text.size() >= 2 && text[1] == 's';
        if (text.starts_with("space"))
            declarator.register_space = parse_register_number(token, std::string_view("space").size());
        else if (text.starts_with('c') && !is_profile)
            declarator.register_offset = parse_constant_register(token);
        else if (!is_profile)
            declarator.register_index = parse_register_number(token, 1);
        if (declarator.register_index && accept("[")) {
            *declarator.register_index += parse_register_number(advance(), 0);
            expect("]");
        }
    } while (accept(","));
    expect(")");
}

void Parser::parse_packoffset(Declarator& declarator) {
    expect("(");
    declarator.packed_offset = parse_constant_register(advance());
    if (accept(".")) {
        const size_t index =
            peek().text.size() == 1 ? std::string_view("xyzwrgba").find(peek().text) : std::string::npos;
        if (index == std::string::npos)
            fail_expected("x, y, z or w");
        *declarator.packed_offset += static_cast<uint32_t>(index % 4 * sizeof(uint32_t));
        advance();
    }
    expect(")");
}

const Declaration* Parser::parse_parameter() {
    Declaration& parameter = create_declaration(Declaration::Kind::variables);
    parameter.attributes = parse_attributes();
    parameter.type = parse_type();
    Name name = peek().is_identifier() ? parse_identifier() : Name{"", peek().location};
    declare_name(name.text, false);
    parameter.declarators.push_back(parse_declarator(std::move(name), *parameter.type));
    return &parameter;
}

void Parser::parse_function(Declaration& function) {
    function.kind = Declaration::Kind::function;
    scopes_.emplace_back();
    expect("(");
    if (peek().text == "void" && peek(1).text == ")")
        advance();
    while (!accept(")")) {
        if (function.children.size() == limits::hlsl_parameters)
            fail(peek().location, "a function has more parameters than the limit of {}", limits::hlsl_parameters);
        if (!function.children.empty())
            expect(",");
        function.children.push_back(parse_parameter());
    }
    accept("const");
    parse_annotations(function.declarators[0]);
    if (!accept(";"))
        function.body = &parse_block();
    scopes_.pop_back();
}

}
