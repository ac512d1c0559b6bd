#pragma once

#include "compiler/frontend/hlsl/syntax/lexer.hpp"

#include <unordered_map>

namespace lanewise::compiler::hlsl {

// The defined macros, and their expansion by the rules of C.
class MacroTable {
public:
    explicit MacroTable(StringPool& pool) : pool_(pool) {}

    // `definition` is the tokens after #define, and is not empty.
    void define(TokenSpan definition);
    void undefine(std::string_view name) { macros_.erase(name); }
    bool is_defined(std::string_view name) const { return macros_.contains(name); }

    // In the condition of an #if, `defined NAME` becomes 0 or 1.
    Tokens expand(TokenSpan tokens, bool is_condition = false);

    // Counts work against the limit that stops exponential expansion and inclusion.
    void count_tokens(size_t count, const SourceLocation& location);

private:
    struct Macro {
        bool is_function_like = false;
        bool is_variadic = false;
        bool is_expanding = false;
        std::vector<std::string_view> parameters;
        Tokens body;
    };

    // The tokens that remain to be scanned, the next one last. A token of kind `end` closes the expansion of the macro
    // that it names.
    using InputStack = Tokens;

    static TokenSpan parse_parameters(TokenSpan tokens, Macro& macro);
    const Token* peek(InputStack& input);
    Token pop(InputStack& input, const Token& invocation);
    Token evaluate_defined(InputStack& input, Token keyword);
    bool expand_macro(InputStack& input, Token& name, bool is_condition);
    std::vector<Tokens> collect_arguments(InputStack& input, const Macro& macro, const Token& name);
    Tokens substitute(const Macro& macro, const std::vector<Tokens>& arguments, const Token& name, bool is_condition);
    Token stringify(TokenSpan tokens, Token position);
    void paste(Tokens& output, const Token& right);

    StringPool& pool_;
    std::unordered_map<std::string_view, Macro> macros_;
    size_t token_count_ = 0;
    unsigned depth_ = 0;
};

}
