// As in C, the preprocessor computes with 64-bit integers, and a name that is not a macro is 0.
#include "compiler/frontend/hlsl/syntax/condition.hpp"

#include "compiler/frontend/limits.hpp"

namespace lanewise::compiler::hlsl {
namespace {

struct ConditionValue {
    uint64_t bits = 0;
    bool is_unsigned = false;
    bool divides_by_zero = false; // an error unless && || or ?: discards this value
};

bool compare_integers(std::string_view spelling, uint64_t left, uint64_t right, bool is_unsigned) {
    if (left == right)
        return spelling == "==" || spelling == "<=" || spelling == ">=";
    const bool is_less = is_unsigned ? left < right : int64_t(left) < int64_t(right);
    return spelling == "!=" || spelling[0] == (is_less ? '<' : '>');
}

uint64_t divide_integers(bool is_remainder, uint64_t left, uint64_t right, bool is_unsigned) {
    if (right == 0)
        return 0;
    const uint64_t quotient = is_unsigned            ? left / right
                              : int64_t(right) == -1 ? 0 - left
                                                     : uint64_t(int64_t(left) / int64_t(right));
    return is_remainder ? left - quotient * right : quotient;
}

ConditionValue apply_condition_operator(std::string_view spelling, ConditionValue left, ConditionValue right) {
    const uint64_t x = left.bits, y = right.bits;
    const bool is_unsigned = left.is_unsigned || right.is_unsigned;
    const bool is_invalid = left.divides_by_zero || right.divides_by_zero;
    if (spelling == "&&" || spelling == "||") {
        const bool is_decided = (x != 0) == (spelling == "||");
        return {(is_decided ? x : y) != 0, false, is_decided ? left.divides_by_zero : is_invalid};
    }
    if (spelling == "<<")
        return {x << y % 64, left.is_unsigned, is_invalid};
    if (spelling == ">>")
        return {left.is_unsigned ? x >> y % 64 : uint64_t(int64_t(x) >> y % 64), left.is_unsigned, is_invalid};
    switch (spelling[0]) {
    case '+': return {x + y, is_unsigned, is_invalid};
    case '-': return {x - y, is_unsigned, is_invalid};
    case '*': return {x * y, is_unsigned, is_invalid};
    case '&': return {x & y, is_unsigned, is_invalid};
    case '|': return {x | y, is_unsigned, is_invalid};
    case '^': return {x ^ y, is_unsigned, is_invalid};
    case '/':
    case '%': return {divide_integers(spelling == "%", x, y, is_unsigned), is_unsigned, is_invalid || y == 0};
    default: return {compare_integers(spelling, x, y, is_unsigned), false, is_invalid};
    }
}

class ConditionParser {
public:
    ConditionParser(TokenSpan tokens, const SourceLocation& directive) : tokens_(tokens), directive_(directive) {}

    bool run() {
        const ConditionValue value = parse_conditional();
        if (!tokens_.empty())
            fail(tokens_[0].location, "unexpected '{}' in the preprocessor condition", tokens_[0].text);
        if (value.divides_by_zero)
            fail(directive_, "division by zero in the preprocessor condition");
        return value.bits != 0;
    }

private:
    const Token& advance() {
        if (tokens_.empty())
            fail(directive_, "the preprocessor condition is incomplete");
        return std::exchange(tokens_, tokens_.subspan(1))[0];
    }

    void expect(std::string_view text) {
        if (const Token& token = advance(); token.text != text)
            fail(token.location, "expected '{}' in the preprocessor condition, found '{}'", text, token.text);
    }

    ConditionValue parse_conditional() {
        const DepthGuard guard(depth_, limits::nesting, directive_);
        const ConditionValue condition = parse_binary(1);
        if (tokens_.empty() || tokens_[0].text != "?")
            return condition;
        advance();
        const ConditionValue if_true = parse_conditional();
        expect(":");
        const ConditionValue if_false = parse_conditional();
        return condition.divides_by_zero ? condition : condition.bits != 0 ? if_true : if_false;
    }

    ConditionValue parse_binary(unsigned min_precedence) {
        ConditionValue left = parse_unary();
        while (!tokens_.empty() && get_binary_precedence(tokens_[0].text) >= min_precedence) {
            const std::string_view spelling = advance().text;
            left = apply_condition_operator(spelling, left, parse_binary(get_binary_precedence(spelling) + 1));
        }
        return left;
    }

    ConditionValue parse_unary() {
        const DepthGuard guard(depth_, limits::nesting, directive_);
        const Token& token = advance();
        if (token.is_identifier())
            return {token.text == "true"};
        if (token.kind == Token::Kind::number || token.kind == Token::Kind::character) {
            const IntegerLiteral literal = parse_integer_literal(token.text, token.location);
            return {literal.value, literal.is_unsigned};
        }
        if (token.text == "+" || token.text == "-")
            return apply_condition_operator(token.text, {}, parse_unary());
        if (token.text == "!")
            return apply_condition_operator("==", {}, parse_unary());
        if (token.text == "~")
            return apply_condition_operator("^", {~uint64_t{0}}, parse_unary());
        if (token.text != "(")
            fail(token.location, "unexpected '{}' in the preprocessor condition", token.text);
        const ConditionValue value = parse_conditional();
        expect(")");
        return value;
    }

    TokenSpan tokens_;
    SourceLocation directive_;
    unsigned depth_ = 0;
};

}

bool evaluate_condition(TokenSpan tokens, const SourceLocation& directive) {
    return ConditionParser(tokens, directive).run();
}

}
