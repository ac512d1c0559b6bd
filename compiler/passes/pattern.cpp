#include "compiler/passes/pattern.hpp"

#include "compiler/tokens.hpp"

#include <algorithm>

namespace lanewise::ir {
namespace {

Pattern parse(compiler::Tokens& tokens) {
    using enum Pattern::Kind;
    if (tokens.accept("(")) {
        Pattern pattern{.kind = operation, .op = find_op(tokens.take()).value()};
        while (!tokens.accept(")"))
            pattern.operands.push_back(parse(tokens));
        return pattern;
    }
    const std::string_view word = tokens.peek();
    if (word == "true" || word == "false")
        return {.kind = literal, .bits = tokens.take() == "true", .type = Type::boolean};
    if (word.front() == '#' || (word.front() >= 'a' && word.front() <= 'd'))
        return {.kind = word.front() == '#' ? any_constant : any_value, .letter = uint32_t(tokens.take().back() - 'a')};
    return {.kind = literal, .bits = tokens.number()};
}

}

Pattern parse_pattern(std::string_view text) {
    compiler::Tokens tokens(text, "rewrites");
    return parse(tokens);
}

}
