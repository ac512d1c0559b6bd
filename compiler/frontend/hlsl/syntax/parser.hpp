#pragma once

#include "compiler/frontend/hlsl/syntax/ast.hpp"
#include "compiler/frontend/hlsl/syntax/lexer.hpp"

#include <unordered_map>

namespace lanewise::compiler::hlsl {

// A recursive descent parser. Like one for C, it tracks which names are types, to tell (a) - b from a cast.
class Parser {
public:
    using TypePredicate = bool (*)(std::string_view name);

    // The last of `tokens` is of kind `end`.
    Parser(Tokens tokens, TypePredicate is_builtin_type);

    SyntaxTree parse();

private:
    // parser.cpp
    const Token& peek(size_t distance = 0) const { return tokens_[std::min(index_ + distance, tokens_.size() - 1)]; }
    const Token& advance();
    bool accept(std::string_view text);
    const Token& expect(std::string_view text);
    [[noreturn]] void fail_expected(std::string_view expected) const;
    void skip_brackets(std::string_view open, std::string_view close);
    Name parse_identifier();
    Name parse_qualified_name();
    Attributes parse_attributes();
    Attribute parse_attribute();
    DepthGuard enter_nesting();
    void declare_name(std::string_view name, bool is_type) { scopes_.back()[name] = is_type; }

    // parse_types.cpp
    static bool is_type_keyword(std::string_view text);
    bool is_type_name(std::string_view name) const;
    bool is_modifier(size_t distance) const;
    size_t skip_qualified_name(size_t distance) const;
    bool starts_type(size_t distance) const;
    bool starts_declaration() const;
    Modifiers parse_modifiers();
    TypeSyntax* parse_type();
    void parse_template_arguments(TypeSyntax& type);
    void expect_closing_angle();
    Expressions parse_dimensions();
    void parse_structure(TypeSyntax& type);
    void parse_enumeration(TypeSyntax& type);

    // parse_declarations.cpp
    Declaration& create_declaration(Declaration::Kind kind);
    Declarations parse_declarations(bool are_members);
    bool skip_effect_syntax();
    const Declaration* parse_declaration(Attributes attributes, bool is_member = false);
    Declaration& parse_named_block(Declaration::Kind kind);
    Declaration& parse_using();
    Declaration& parse_variables_or_function(bool is_member);
    Declarator parse_declarator(Name name, const TypeSyntax& type);
    void parse_annotations(Declarator& declarator);
    void parse_register(Declarator& declarator);
    void parse_packoffset(Declarator& declarator);
    void parse_function(Declaration& function);
    const Declaration* parse_parameter();

    // parse_statements.cpp
    Statement& create_statement(Statement::Kind kind);
    const Statement* parse_statement();
    Statement& parse_unattributed_statement();
    Statement& parse_simple_statement();
    Statement& parse_block();
    Statement& parse_if();
    Statement& parse_for();
    Statement& parse_do_while();
    Statement& parse_conditioned(Statement::Kind kind);
    Statement& parse_terminated(Statement::Kind kind, bool has_expression, std::string_view terminator);
    const Expression* parse_parenthesized();

    // parse_expressions.cpp
    Expression* create_expression(Expression::Kind kind, const Token& token, Expressions operands = {});
    const Expression* parse_expression();
    const Expression* parse_initializer();
    const Expression* parse_assignment();
    const Expression* parse_binary(unsigned min_precedence);
    const Expression* parse_unary();
    bool starts_cast() const;
    const TypeSyntax* parse_parenthesized_type();
    const Expression* parse_postfix();
    const Expression* parse_member(const Expression* object);
    const Expression* parse_primary();
    const Expression* parse_name_or_call();
    void parse_arguments(Expressions& arguments);

    Tokens tokens_;
    size_t index_ = 0;
    TypePredicate is_builtin_type_;
    std::vector<std::unordered_map<std::string_view, bool>> scopes_{1}; // whether each declared name is a type
    unsigned depth_ = 0;
    SyntaxTree tree_;
};

}
