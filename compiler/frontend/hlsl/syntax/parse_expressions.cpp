#include "compiler/frontend/hlsl/syntax/parser.hpp"

#include <algorithm>

namespace lanewise::compiler::hlsl {
namespace {

constexpr std::string_view assignment_operators[] = {"=", "+=", "-=", "*=", "/=", "%=", "<<=", ">>=", "&=", "|=", "^="};
constexpr std::string_view prefix_operators[] = {"+", "-", "!", "~", "++", "--"};

}

Expression* Parser::create_expression(Expression::Kind kind, const Token& token, Expressions operands) {
    return &tree_.expression_nodes.emplace_back(kind, Name{token.text, token.location}, std::move(operands));
}

const Expression* Parser::parse_expression() {
    const Expression* first = parse_assignment();
    if (peek().text != ",")
        return first;
    Expression* sequence = create_expression(Expression::Kind::comma, peek(), {first});
    while (accept(","))
        sequence->operands.push_back(parse_assignment());
    return sequence;
}

const Expression* Parser::parse_initializer() {
    if (peek().text != "{")
        return parse_assignment();
    const DepthGuard guard = enter_nesting();
    Expression* list = create_expression(Expression::Kind::initializer_list, advance());
    while (peek().text != "}") {
        list->operands.push_back(parse_initializer());
        if (!accept(","))
            break;
    }
    expect("}");
    return list;
}

const Expression* Parser::parse_assignment() {
    const Expression* left = parse_binary(1);
    if (peek().text != "?" && !std::ranges::contains(assignment_operators, peek().text))
        return left;
    const DepthGuard guard = enter_nesting();
    const Token& token = advance();
    if (token.text != "?")
        return create_expression(Expression::Kind::assignment, token, {left, parse_assignment()});
    const Expression* if_true = parse_expression();
    expect(":");
    return create_expression(Expression::Kind::conditional, token, {left, if_true, parse_assignment()});
}

// Precedence climbing.
const Expression* Parser::parse_binary(unsigned min_precedence) {
    const Expression* left = parse_unary();
    while (get_binary_precedence(peek().text) >= min_precedence) {
        const DepthGuard guard = enter_nesting();
        const Token& token = advance();
        const Expression* right = parse_binary(get_binary_precedence(token.text) + 1);
        left = create_expression(Expression::Kind::binary, token, {left, right});
    }
    return left;
}

// In (float4(a)) and (vector<int, 2>(a)) the type starts a constructor instead.
bool Parser::starts_cast() const {
    if (peek().text != "(" || !starts_type(1))
        return false;
    size_t distance = 1;
    while (is_modifier(distance) || is_type_keyword(peek(distance).text))
        ++distance;
    distance = skip_qualified_name(distance) + 1;
    if (peek(distance).text == "<") {
        constexpr size_t max_lookahead = 64;
        while (distance < max_lookahead && !peek(distance).text.starts_with('>'))
            ++distance;
        ++distance;
    }
    return peek(distance).text == ")" || peek(distance).text == "[";
}

const TypeSyntax* Parser::parse_parenthesized_type() {
    expect("(");
    TypeSyntax* type = parse_type();
    type->dimensions = parse_dimensions();
    expect(")");
    return type;
}

const Expression* Parser::parse_unary() {
    const DepthGuard guard = enter_nesting();
    if (std::ranges::contains(prefix_operators, peek().text)) {
        const Token& token = advance();
        return create_expression(Expression::Kind::unary, token, {parse_unary()});
    }
    const bool is_sizeof = peek().text == "sizeof";
    if (!is_sizeof && !starts_cast())
        return parse_postfix();
    Expression* expression = create_expression(is_sizeof ? Expression::Kind::size_of : Expression::Kind::cast, peek());
    accept("sizeof");
    if (starts_cast())
        expression->type = parse_parenthesized_type();
    if (!is_sizeof || expression->type == nullptr)
        expression->operands.push_back(parse_unary());
    return expression;
}

const Expression* Parser::parse_postfix() {
    const Expression* expression = parse_primary();
    while (true) {
        if (peek().text == "[") {
            const Token& token = advance();
            expression = create_expression(Expression::Kind::index, token, {expression, parse_expression()});
            expect("]");
        } else if (peek().text == "++" || peek().text == "--") {
            expression = create_expression(Expression::Kind::postfix, advance(), {expression});
        } else if (accept(".")) {
            expression = parse_member(expression);
        } else {
            return expression;
        }
    }
}

const Expression* Parser::parse_member(const Expression* object) {
    if (!peek().is_identifier())
        fail_expected("a member name");
    Expression* member = create_expression(Expression::Kind::member, advance(), {object});
    const bool is_template = member->name.text == "Load" || member->name.text == "Store";
    if (is_template && peek().text == "<" && starts_type(1)) {
        advance();
        TypeSyntax* type = parse_type();
        type->dimensions = parse_dimensions();
        member->type = type;
        expect_closing_angle();
    }
    if (peek().text == "(" || member->type != nullptr) {
        member->kind = Expression::Kind::method_call;
        parse_arguments(member->operands);
    }
    return member;
}

const Expression* Parser::parse_primary() {
    const Token& token = peek();
    if (token.text == "(")
        return parse_parenthesized();
    if (token.kind == Token::Kind::string) {
        while (peek().kind == Token::Kind::string)
            advance();
        return create_expression(Expression::Kind::literal, token);
    }
    if (token.kind == Token::Kind::number || token.kind == Token::Kind::character || token.text == "true" ||
        token.text == "false")
        return create_expression(Expression::Kind::literal, advance());
    if (!token.is_identifier() && token.text != "::")
        fail_expected("an expression");
    return parse_name_or_call();
}

const Expression* Parser::parse_name_or_call() {
    Expression* expression = create_expression(Expression::Kind::name, peek());
    const std::string_view next = peek(skip_qualified_name(0) + 1).text;
    if (starts_type(0) && (next == "(" || (next == "<" && is_builtin_type_(peek().text)) || is_modifier(0))) {
        expression->kind = Expression::Kind::constructor;
        expression->type = parse_type();
        parse_arguments(expression->operands);
        return expression;
    }
    expression->name = parse_qualified_name();
    if (peek().text == "(") {
        expression->kind = Expression::Kind::call;
        tree_.called_names.insert(expression->name.text);
        parse_arguments(expression->operands);
    }
    return expression;
}

void Parser::parse_arguments(Expressions& arguments) {
    expect("(");
    if (accept(")"))
        return;
    do
        arguments.push_back(parse_assignment());
    while (accept(","));
    expect(")");
}

}
