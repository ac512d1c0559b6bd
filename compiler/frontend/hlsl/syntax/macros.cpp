#include "compiler/frontend/hlsl/syntax/macros.hpp"

#include "compiler/frontend/limits.hpp"

#include <algorithm>
#include <optional>

namespace lanewise::compiler::hlsl {

void MacroTable::count_tokens(size_t count, const SourceLocation& location) {
    token_count_ += count;
    if (token_count_ > limits::hlsl_tokens)
        fail(location, "with its macros and includes expanded, the source has more tokens than the limit of {}",
             limits::hlsl_tokens);
}

// `tokens` starts at the opening parenthesis. Returns the tokens after the closing one.
TokenSpan MacroTable::parse_parameters(TokenSpan tokens, Macro& macro) {
    if (tokens.size() > 1 && tokens[1].text == ")")
        return tokens.subspan(2);
    for (size_t i = 1; i + 1 < tokens.size() && macro.parameters.size() < limits::hlsl_parameters; i += 2) {
        macro.is_variadic = tokens[i].text == "...";
        if (!macro.is_variadic && !tokens[i].is_identifier())
            break;
        macro.parameters.push_back(macro.is_variadic ? "__VA_ARGS__" : tokens[i].text);
        if (tokens[i + 1].text == ")")
            return tokens.subspan(i + 2);
        if (tokens[i + 1].text != "," || macro.is_variadic)
            break;
    }
    fail(tokens[0].location, "expected up to {} macro parameter names, separated by ',' and followed by ')'",
         limits::hlsl_parameters);
}

void MacroTable::define(TokenSpan definition) {
    const Token& name = definition[0];
    if (!name.is_identifier())
        fail(name.location, "expected a macro name, found '{}'", name.text);
    TokenSpan body = definition.subspan(1);
    Macro macro{.is_function_like = !body.empty() && body[0].text == "(" && !body[0].follows_space};
    if (macro.is_function_like)
        body = parse_parameters(body, macro);
    if (!body.empty() && (body.front().text == "##" || body.back().text == "##"))
        fail(name.location, "'##' cannot be at either end of the macro '{}'", name.text);
    macro.body.assign(body.begin(), body.end());
    macros_[name.text] = std::move(macro);
}

const Token* MacroTable::peek(InputStack& input) {
    for (; !input.empty() && input.back().kind == Token::Kind::end; input.pop_back())
        macros_.at(input.back().text).is_expanding = false;
    return input.empty() ? nullptr : &input.back();
}

Token MacroTable::pop(InputStack& input, const Token& invocation) {
    if (peek(input) == nullptr)
        fail(invocation.location, "unterminated argument list of '{}'", invocation.text);
    Token token = input.back();
    input.pop_back();
    if (const auto macro = token.is_identifier() ? macros_.find(token.text) : macros_.end(); macro != macros_.end())
        token.is_expandable &= !macro->second.is_expanding;
    return token;
}

Token MacroTable::evaluate_defined(InputStack& input, Token keyword) {
    Token name = pop(input, keyword);
    const bool has_parentheses = name.text == "(";
    if (has_parentheses)
        name = pop(input, keyword);
    if (!name.is_identifier() || (has_parentheses && pop(input, keyword).text != ")"))
        fail(keyword.location, "'defined' takes one macro name");
    keyword.kind = Token::Kind::number;
    keyword.text = is_defined(name.text) ? "1" : "0";
    return keyword;
}

std::vector<Tokens> MacroTable::collect_arguments(InputStack& input, const Macro& macro, const Token& name) {
    std::vector<Tokens> arguments(1);
    input.pop_back();
    for (int depth = 0;;) {
        const Token token = pop(input, name);
        depth += token.text == "(" ? 1 : token.text == ")" ? -1 : 0;
        if (depth < 0)
            break;
        count_tokens(1, name.location);
        if (token.text == "," && depth == 0 && !(macro.is_variadic && arguments.size() == macro.parameters.size()))
            arguments.emplace_back();
        else
            arguments.back().push_back(token);
    }
    if (macro.parameters.empty() && arguments.size() == 1 && arguments[0].empty())
        arguments.clear();
    if (macro.is_variadic && arguments.size() + 1 == macro.parameters.size())
        arguments.emplace_back();
    if (arguments.size() != macro.parameters.size())
        fail(name.location, "the macro '{}' takes {} arguments, not {}", name.text, macro.parameters.size(),
             arguments.size());
    return arguments;
}

Token MacroTable::stringify(TokenSpan tokens, Token position) {
    std::string text;
    for (const Token& token : tokens) {
        count_tokens(token.text.size(), position.location);
        text.append(token.follows_space && !text.empty() ? " " : "").append(token.text);
    }
    position.kind = Token::Kind::string;
    position.text = pool_.emplace_back('"' + text + '"');
    return position;
}

// Like Microsoft's preprocessor, this leaves two tokens that do not form one as they are.
void MacroTable::paste(Tokens& output, const Token& right) {
    Token& left = output.back();
    count_tokens(left.text.size() + right.text.size(), left.location);
    const std::string text = std::string(left.text).append(right.text);
    const Tokens pasted = text.contains("/*") ? Tokens() : tokenize(text, left.location.file, pool_);
    if (pasted.size() != 1)
        return output.push_back(right);
    left.kind = pasted[0].kind;
    left.text = pasted[0].text;
    left.is_expandable = true;
}

Tokens MacroTable::substitute(const Macro& macro, const std::vector<Tokens>& arguments, const Token& name,
                              bool is_condition) {
    const auto find_argument = [&](size_t index) -> const Tokens* {
        if (index >= macro.body.size())
            return nullptr;
        const auto parameter = std::ranges::find(macro.parameters, macro.body[index].text);
        return parameter == macro.parameters.end() ? nullptr : &arguments[parameter - macro.parameters.begin()];
    };
    const auto is_paste = [&](size_t index) { return index < macro.body.size() && macro.body[index].text == "##"; };
    Tokens output;
    bool has_left_operand = false;
    for (size_t i = 0; i < macro.body.size(); ++i) {
        const bool is_pasted = is_paste(i);
        i += is_pasted ? 1 : 0;
        Tokens replacement{macro.body.at(i)};
        replacement[0].location = name.location;
        if (macro.body[i].text == "#" && find_argument(i + 1) != nullptr)
            replacement = {stringify(*find_argument(++i), replacement[0])};
        else if (const Tokens* argument = find_argument(i))
            replacement = is_pasted || is_paste(i + 1) ? *argument : expand(*argument, is_condition);
        count_tokens(replacement.size() + 1, name.location);
        const bool joins = is_pasted && has_left_operand && !replacement.empty();
        if (joins)
            paste(output, replacement[0]);
        output.insert(output.end(), replacement.begin() + (joins ? 1 : 0), replacement.end());
        has_left_operand = !replacement.empty() || (is_pasted && has_left_operand);
    }
    return output;
}

// Pushes the replacement of `name` onto `input`, or returns false if `name` stays in the output.
bool MacroTable::expand_macro(InputStack& input, Token& name, bool is_condition) {
    if (name.text == "__LINE__" || name.text == "__FILE__") {
        const bool is_line = name.text == "__LINE__";
        name.kind = is_line ? Token::Kind::number : Token::Kind::string;
        name.text = pool_.emplace_back(is_line ? std::to_string(name.location.line) : '"' + *name.location.file + '"');
        return false;
    }
    const auto entry = macros_.find(name.text);
    if (entry == macros_.end() || !name.is_expandable)
        return false;
    Macro& macro = entry->second;
    if (macro.is_function_like && (peek(input) == nullptr || peek(input)->text != "("))
        return false;
    const auto arguments = macro.is_function_like ? collect_arguments(input, macro, name) : std::vector<Tokens>();
    const Tokens replacement = substitute(macro, arguments, name, is_condition);
    macro.is_expanding = true;
    input.push_back({.kind = Token::Kind::end, .text = name.text});
    input.insert(input.end(), replacement.rbegin(), replacement.rend());
    return true;
}

Tokens MacroTable::expand(TokenSpan tokens, bool is_condition) {
    if (tokens.empty())
        return {};
    const DepthGuard guard(depth_, limits::nesting, tokens[0].location);
    InputStack input(tokens.rbegin(), tokens.rend());
    Tokens output;
    while (peek(input) != nullptr) {
        Token token = pop(input, tokens[0]);
        if (is_condition && token.text == "defined")
            output.push_back(evaluate_defined(input, token));
        else if (!token.is_identifier() || !expand_macro(input, token, is_condition))
            output.push_back(token);
    }
    return output;
}

}
