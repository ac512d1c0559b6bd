// The token cursor, names and attributes.
#include "compiler/frontend/hlsl/syntax/parser.hpp"

#include "compiler/frontend/limits.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace lanewise::compiler::hlsl {
namespace {

constexpr std::string_view reserved_words[] = {
    "break",  "case",      "cbuffer", "class",  "column_major", "const",       "continue", "default",  "discard",
    "do",     "else",      "enum",    "extern", "false",        "for",         "if",       "in",       "inline",
    "inout",  "namespace", "out",     "return", "register",     "row_major",   "static",   "struct",   "switch",
    "true",   "typedef",   "uniform", "void",   "while",        "groupshared", "tbuffer",  "template", "unsigned",
    "sizeof", "volatile",  "float",   "int",    "bool"};

// Other attributes in vk:: change the code, so ignoring one would give wrong results.
constexpr std::string_view vulkan_attributes[] = {
    "vk::binding",      "vk::builtin",         "vk::combinedimagesampler",
    "vk::constant_id",  "vk::counter_binding", "vk::location",
    "vk::offset",       "vk::image_format",    "vk::input_attachment_index",
    "vk::push_constant"};

}

Parser::Parser(Tokens tokens, TypePredicate is_builtin_type)
    : tokens_(std::move(tokens)), is_builtin_type_(is_builtin_type) {}

SyntaxTree Parser::parse() {
    tree_.declarations = parse_declarations(false);
    if (peek().kind != Token::Kind::end)
        fail_expected("a declaration");
    return std::move(tree_);
}

const Token& Parser::advance() {
    const Token& token = peek();
    index_ += token.kind != Token::Kind::end ? 1 : 0;
    return token;
}

bool Parser::accept(std::string_view text) {
    if (peek().text != text)
        return false;
    advance();
    return true;
}

const Token& Parser::expect(std::string_view text) {
    if (peek().text == text)
        return advance();
    // A missing semicolon belongs to the line before the token that reveals it.
    if (text == ";" && index_ > 0 && peek().starts_line) {
        const Token& previous = tokens_[index_ - 1];
        fail(previous.location, "expected ';' after '{}'", previous.text);
    }
    fail_expected(std::format("'{}'", text));
}

void Parser::fail_expected(std::string_view expected) const {
    const Token& token = peek();
    if (token.kind == Token::Kind::end)
        fail(token.location, "expected {}, found the end of the file", expected);
    if (token.kind != Token::Kind::invalid)
        fail(token.location, "expected {}, found '{}'", expected, token.text);
    if (token.text[0] == '"' || token.text[0] == '\'')
        fail(token.location, "missing the closing {} character", token.text[0]);
    fail(token.location, "unexpected character with the code {:#04x}", static_cast<unsigned char>(token.text[0]));
}

void Parser::skip_brackets(std::string_view open, std::string_view close) {
    const SourceLocation start = expect(open).location;
    for (size_t depth = 1; depth != 0; advance()) {
        if (peek().kind == Token::Kind::end)
            fail(start, "this '{}' has no matching '{}'", open, close);
        depth += peek().text == open ? 1 : 0;
        depth -= peek().text == close ? 1 : 0;
    }
}

DepthGuard Parser::enter_nesting() { return {depth_, limits::hlsl_nesting, peek().location}; }

Name Parser::parse_identifier() {
    if (!peek().is_identifier() || std::ranges::contains(reserved_words, peek().text))
        fail_expected("a name");
    const Token& token = advance();
    return {token.text, token.location};
}

Name Parser::parse_qualified_name() {
    std::vector<std::string_view> qualifiers;
    if (accept("::"))
        qualifiers.emplace_back();
    while (peek(1).text == "::") {
        qualifiers.push_back(parse_identifier().text);
        advance();
    }
    Name name = parse_identifier();
    name.qualifiers = std::move(qualifiers);
    return name;
}

Attribute Parser::parse_attribute() {
    const Name name = parse_qualified_name();
    const std::string prefix = name.qualifiers.empty() ? "" : join(name.qualifiers, "::") + "::";
    Attribute attribute{lower_case(prefix + std::string(name.text)), name.location};
    if (attribute.name.starts_with("vk::") && !std::ranges::contains(vulkan_attributes, attribute.name))
        fail_unsupported(name.location, "the attribute [[vk::{}]] is not supported", name.text);
    tree_.has_explicit_locations |= attribute.name == "vk::location";
    if (peek().text == "(")
        parse_arguments(attribute.arguments);
    return attribute;
}

Attributes Parser::parse_attributes() {
    Attributes attributes;
    while (accept("[")) {
        const bool is_double = accept("[");
        do
            attributes.push_back(parse_attribute());
        while (accept(","));
        expect("]");
        if (is_double)
            expect("]");
    }
    return attributes;
}

}
