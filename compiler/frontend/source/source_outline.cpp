// Declarations are recognized without a symbol table: in GLSL, an identifier directly follows another one, or a closing
// `]` or `}`, only where the first is a type.
#include "compiler/frontend/source/source_outline.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

namespace lanewise::compiler {
namespace {

using namespace std::string_view_literals;

bool is_identifier(std::string_view token) {
    return !token.empty() && is_word_letter(token[0]) && std::isdigit(static_cast<unsigned char>(token[0])) == 0;
}

bool can_end_type(std::string_view token) {
    constexpr std::array keywords{"return"sv, "case"sv,  "struct"sv,  "in"sv,   "out"sv,     "inout"sv,
                                  "const"sv,  "highp"sv, "mediump"sv, "lowp"sv, "precise"sv, "invariant"sv};
    return token == "]" || token == "}" || (is_identifier(token) && !std::ranges::contains(keywords, token));
}

class OutlineParser {
public:
    explicit OutlineParser(Tokens tokens) : tokens_(tokens) {}

    SourceOutline parse() {
        while (position_ < tokens_.size())
            parse_token();
        return std::move(outline_);
    }

private:
    std::string_view get_token(size_t index) const { return index < tokens_.size() ? tokens_[index] : ""; }
    Tokens get_range(size_t first, size_t end) const { return tokens_.subspan(first, end - first); }

    void begin_statement(size_t index) {
        position_ = statement_start_ = index;
        is_for_header_ = false;
    }

    void parse_token() {
        const std::string_view token = tokens_[position_];
        const bool has_condition = get_token(position_ + 1) == "(";
        if (token == "for" && has_condition) {
            begin_statement(position_ + 2);
            is_for_header_ = true;
        } else if ((token == "if" || token == "while" || token == "switch") && has_condition) {
            begin_statement(skip_brackets(tokens_, position_ + 1));
        } else if (token == "}" || (token == "{" && position_ == statement_start_)) {
            brace_depth_ += token == "{" ? 1 : -1;
            begin_statement(position_ + 1);
        } else if (token == ";" || token == ")" || token == ":" || token == "else" || token == "do") {
            begin_statement(position_ + 1);
        } else if (token == "(" && brace_depth_ == 0 && get_token(skip_brackets(tokens_, position_)) == "{") {
            parse_function_header();
        } else if (starts_declarator(position_, statement_start_)) {
            parse_declaration();
        } else {
            position_ = skip_brackets(tokens_, position_);
        }
    }

    size_t skip_array_sizes(size_t index) const {
        while (get_token(index) == "[")
            index = skip_brackets(tokens_, index);
        return index;
    }

    bool starts_declarator(size_t index, size_t type_start) const {
        if (index == type_start || !is_identifier(tokens_[index]) || !can_end_type(tokens_[index - 1]))
            return false;
        const std::string_view next = get_token(skip_array_sizes(index + 1));
        return next == "," || next == ";" || next == "=" || next == ")";
    }

    Declarator parse_declarator() {
        const size_t name = std::exchange(position_, skip_array_sizes(position_ + 1));
        Declarator declarator{.name = tokens_[name], .array_sizes = get_range(name + 1, position_)};
        if (get_token(position_) != "=")
            return declarator;
        const size_t first = ++position_;
        while (position_ < tokens_.size() && tokens_[position_] != "," && tokens_[position_] != ";")
            position_ = skip_brackets(tokens_, position_);
        declarator.initializer = get_range(first, position_);
        return declarator;
    }

    void parse_declaration() {
        using enum VariableDeclaration::Scope;
        const auto scope = is_for_header_ || brace_depth_ > 1 ? nested : brace_depth_ == 1 ? function : global;
        VariableDeclaration declaration{scope, get_range(statement_start_, position_), {parse_declarator()}};
        while (get_token(position_) == "," && is_identifier(get_token(position_ + 1))) {
            ++position_;
            declaration.declarators.push_back(parse_declarator());
        }
        outline_.variables.push_back(std::move(declaration));
    }

    void parse_function_header() {
        const size_t body = skip_brackets(tokens_, position_);
        FunctionDefinition definition{.opening_brace = tokens_[body]};
        size_t type_start = ++position_;
        while (position_ < body) {
            if (starts_declarator(position_, type_start)) {
                definition.parameters.push_back(
                    {VariableDeclaration::Scope::function, get_range(type_start, position_), {parse_declarator()}});
                continue;
            }
            type_start = tokens_[position_] == "," ? position_ + 1 : type_start;
            position_ = skip_brackets(tokens_, position_);
        }
        outline_.functions.push_back(std::move(definition));
        begin_statement(body);
    }

    Tokens tokens_;
    SourceOutline outline_;
    size_t position_ = 0;
    size_t statement_start_ = 0;
    int brace_depth_ = 0;
    bool is_for_header_ = false;
};

}

SourceOutline parse_outline(Tokens tokens) { return OutlineParser(tokens).parse(); }

}
