#include "compiler/frontend/hlsl/syntax/parser.hpp"

namespace lanewise::compiler::hlsl {

Statement& Parser::create_statement(Statement::Kind kind) {
    return tree_.statement_nodes.emplace_back(kind, peek().location);
}

const Statement* Parser::parse_statement() {
    const DepthGuard guard = enter_nesting();
    Attributes attributes = parse_attributes();
    Statement& statement = parse_unattributed_statement();
    statement.attributes = std::move(attributes);
    return &statement;
}

Statement& Parser::parse_unattributed_statement() {
    using Kind = Statement::Kind;
    const std::string_view keyword = peek().text;
    if (keyword == "{")
        return parse_block();
    if (keyword == "if")
        return parse_if();
    if (keyword == "for")
        return parse_for();
    if (keyword == "do")
        return parse_do_while();
    if (keyword == "while" || keyword == "switch")
        return parse_conditioned(keyword == "while" ? Kind::for_ : Kind::switch_);
    if (keyword == "case" || keyword == "default")
        return parse_terminated(Kind::case_label, keyword == "case", ":");
    if (keyword == "return")
        return parse_terminated(Kind::return_, peek(1).text != ";", ";");
    if (keyword == "break" || keyword == "continue")
        return parse_terminated(keyword == "break" ? Kind::break_ : Kind::continue_, false, ";");
    if (keyword == "discard")
        return parse_terminated(Kind::discard, false, ";");
    if (keyword == "else")
        fail(peek().location, "'else' has no matching 'if'");
    return parse_simple_statement();
}

// A declaration, an expression or nothing, with its semicolon.
Statement& Parser::parse_simple_statement() {
    if (starts_declaration()) {
        Statement& statement = create_statement(Statement::Kind::declaration);
        statement.declaration = parse_declaration({});
        return statement;
    }
    Statement& statement = create_statement(Statement::Kind::expression);
    if (peek().text != ";")
        statement.expression = parse_expression();
    expect(";");
    return statement;
}

Statement& Parser::parse_block() {
    Statement& block = create_statement(Statement::Kind::block);
    expect("{");
    scopes_.emplace_back();
    while (peek().text != "}" && peek().kind != Token::Kind::end)
        block.children.push_back(parse_statement());
    scopes_.pop_back();
    block.end_location = expect("}").location;
    return block;
}

const Expression* Parser::parse_parenthesized() {
    expect("(");
    const Expression* expression = parse_expression();
    expect(")");
    return expression;
}

// keyword (expression) statement
Statement& Parser::parse_conditioned(Statement::Kind kind) {
    Statement& statement = create_statement(kind);
    advance();
    statement.expression = parse_parenthesized();
    statement.children.push_back(parse_statement());
    return statement;
}

// keyword [expression] terminator
Statement& Parser::parse_terminated(Statement::Kind kind, bool has_expression, std::string_view terminator) {
    Statement& statement = create_statement(kind);
    advance();
    if (has_expression)
        statement.expression = parse_expression();
    expect(terminator);
    return statement;
}

Statement& Parser::parse_if() {
    Statement& statement = parse_conditioned(Statement::Kind::if_);
    if (accept("else"))
        statement.children.push_back(parse_statement());
    return statement;
}

Statement& Parser::parse_for() {
    Statement& loop = create_statement(Statement::Kind::for_);
    expect("for");
    expect("(");
    loop.initializer = &parse_simple_statement();
    if (peek().text != ";")
        loop.expression = parse_expression();
    expect(";");
    if (peek().text != ")")
        loop.increment = parse_expression();
    expect(")");
    loop.children.push_back(parse_statement());
    return loop;
}

Statement& Parser::parse_do_while() {
    Statement& loop = create_statement(Statement::Kind::do_while);
    expect("do");
    loop.children.push_back(parse_statement());
    expect("while");
    loop.expression = parse_parenthesized();
    expect(";");
    return loop;
}

}
