#include "isa/assembly/tokens.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>

namespace lanewise::assembly {
namespace {

char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool starts_name(char c) { return (lower(c) >= 'a' && lower(c) <= 'z') || c == '_' || c == '.' || c == '$'; }
bool continues_name(char c) { return starts_name(c) || is_digit(c); }

// A backslash is never last, since it would have hidden the closing quote.
char take_character(std::string_view& text) {
    const char first = text[0];
    text.remove_prefix(1);
    if (first != '\\')
        return first;
    const bool is_hex = text[0] == 'x';
    const std::string_view digits = text.substr(is_hex ? 1 : 0, is_hex ? 2 : 3);
    unsigned code = 0;
    if (const auto [stop, error] = std::from_chars(digits.begin(), digits.end(), code, is_hex ? 16 : 8);
        error == std::errc{}) {
        text = {stop, text.end()};
        return static_cast<char>(code);
    }
    const char letter = text[0];
    text.remove_prefix(1);
    const size_t index = std::string_view("bfnrt").find(letter);
    return index == text.npos ? letter : "\b\f\n\r\t"[index];
}

class Lexer {
public:
    Lexer(std::string_view text, const std::string& file, unsigned line) : rest_(text), file_(file), line_(line) {}

    std::vector<Token> run() {
        while (!rest_.empty())
            step();
        tokens_.push_back({Token::Kind::end_of_line, rest_, line_, column_});
        return std::move(tokens_);
    }

private:
    void step() {
        const char c = rest_[0];
        if (c == '\n')
            emit(Token::Kind::end_of_line, 1);
        else if (c == ' ' || c == '\t' || c == '\r' || c == '\f')
            skip(1);
        else if (c == ';' || c == '#' || rest_.starts_with("//"))
            skip(std::min(rest_.find('\n'), rest_.size()));
        else if (rest_.starts_with("/*"))
            skip(comment_length());
        else if (is_digit(c) || (c == '.' && rest_.size() > 1 && is_digit(rest_[1])))
            emit(Token::Kind::number, number_length());
        else if (starts_name(c))
            name();
        else if (c == '"' || c == '\'')
            emit(c == '"' ? Token::Kind::string : Token::Kind::number, quoted_length());
        else
            emit(Token::Kind::punctuation, punctuation_length());
    }

    void name() {
        emit(Token::Kind::name, word_end(0));
        if (!tokens_.back().is(".amdgpu_metadata") && !tokens_.back().is(".amdgpu_pal_metadata"))
            return;
        const std::string closer = std::format(".end_{}", tokens_.back().text.substr(1));
        const size_t end = rest_.find(closer);
        if (end == rest_.npos)
            throw InputError(here(), "this has no {}", closer);
        emit(Token::Kind::verbatim, end);
    }

    size_t word_end(size_t from) const { return from + leading_word(rest_.substr(from)).size(); }

    size_t number_length() const {
        const size_t end = word_end(0);
        const bool is_hex = end > 1 && lower(rest_[1]) == 'x';
        const bool has_exponent_sign = end < rest_.size() && (rest_[end] == '+' || rest_[end] == '-') &&
                                       lower(rest_[end - 1]) == (is_hex ? 'p' : 'e');
        return has_exponent_sign ? word_end(end + 1) : end;
    }

    size_t comment_length() const {
        const size_t end = rest_.find("*/", 2);
        if (end == rest_.npos)
            throw InputError(here(), "this comment is never closed");
        return end + 2;
    }

    size_t quoted_length() const {
        for (size_t i = 1; i < rest_.size() && rest_[i] != '\n'; i += rest_[i] == '\\' ? 2 : 1) {
            if (rest_[i] == rest_[0])
                return i + 1;
        }
        throw InputError(here(), "this quotation is never closed");
    }

    size_t punctuation_length() const {
        constexpr std::array<std::string_view, 9> pairs{"<<", ">>", "<=", ">=", "==", "!=", "<>", "&&", "||"};
        if (rest_[0] < ' ' || rest_[0] > '~') {
            throw InputError(here(), "the byte {:#04x} is not plain ASCII text, as all but comments must be",
                             static_cast<uint8_t>(rest_[0]));
        }
        return std::ranges::contains(pairs, rest_.substr(0, 2)) ? 2 : 1;
    }

    void emit(Token::Kind kind, size_t length) {
        tokens_.push_back({kind, rest_.substr(0, length), line_, column_});
        skip(length);
    }

    void skip(size_t length) {
        for (const char c : rest_.substr(0, length)) {
            line_ += c == '\n' ? 1 : 0;
            column_ = c == '\n' ? 1 : column_ + 1;
        }
        rest_.remove_prefix(length);
    }

    Location here() const { return {file_, line_, column_}; }

    std::string_view rest_;
    const std::string& file_;
    unsigned line_;
    unsigned column_ = 1;
    std::vector<Token> tokens_;
};

}

bool Token::is(std::string_view word) const { return std::ranges::equal(text, word, {}, lower, lower); }

bool is_name(std::string_view text) {
    const bool like_a_number = text.starts_with('.') && (text.size() == 1 || is_digit(text[1]));
    return !text.empty() && starts_name(text[0]) && !like_a_number && std::ranges::all_of(text, continues_name);
}

std::string_view leading_word(std::string_view text) {
    return {text.begin(), std::ranges::find_if_not(text, continues_name)};
}

Tokens::Tokens(std::string_view text, std::string file, unsigned first_line)
    : file_(std::move(file)), tokens_(Lexer(text, file_, first_line).run()) {}

void Tokens::next_line() {
    if (!at_end_of_line())
        fail_expecting("the end of the line");
    ++position_;
}

const Token& Tokens::peek(size_t ahead) const {
    size_t index = position_;
    while (index < position_ + ahead && tokens_[index].kind != Token::Kind::end_of_line)
        ++index;
    return tokens_[index];
}

const Token& Tokens::take() { return tokens_[at_end_of_line() ? position_ : position_++]; }

std::span<const Token> Tokens::rest_of_line() const {
    const std::span<const Token> rest = std::span(tokens_).subspan(position_);
    return {rest.begin(), std::ranges::find(rest, Token::Kind::end_of_line, &Token::kind)};
}

std::string_view Tokens::skip_rest_of_line() {
    const std::span<const Token> rest = rest_of_line();
    position_ += rest.size();
    return rest.empty() ? "" : std::string_view(rest.front().text.begin(), rest.back().text.end());
}

const Token& Tokens::take_name(std::string_view what) {
    if (!is_name(peek().text))
        fail_expecting(what);
    return take();
}

std::string Tokens::string() {
    if (peek().kind != Token::Kind::string)
        fail_expecting("a string in double quotes");
    const std::string_view quoted = take().text;
    std::string text;
    for (std::string_view rest = quoted.substr(1, quoted.size() - 2); !rest.empty();)
        text += take_character(rest);
    return text;
}

bool Tokens::accept(std::string_view word) {
    const bool found = !at_end_of_line() && peek().is(word);
    position_ += found ? 1 : 0;
    return found;
}

bool Tokens::accept_call(std::string_view name) { return peek(1).is("(") && accept(name) && accept("("); }

void Tokens::expect(std::string_view word) {
    if (!accept(word))
        fail_expecting(std::format("'{}'", word));
}

unsigned Tokens::take_one_of(std::span<const std::string_view> names, std::string_view what) {
    if (peek().kind != Token::Kind::name)
        fail_expecting(std::format("the {}", what));
    const Token& token = take();
    const auto found = std::ranges::find_if(names, [&](std::string_view name) { return token.is(name); });
    if (found != names.end())
        return static_cast<unsigned>(found - names.begin());
    std::vector<std::string_view> known(names.begin(), names.end());
    std::erase(known, "");
    throw InputError(where(token), "unknown {} '{}'; did you mean '{}'?", what, token.text,
                     nearest_name(token.text, known));
}

void Tokens::fail_expecting(std::string_view what) const {
    if (at_end_of_line())
        throw InputError(where(peek()), "expected {}, but the line ends", what);
    throw InputError(where(peek()), "expected {}, not '{}'", what, peek().text);
}

}
