#include "compiler/frontend/hlsl/syntax/lexer.hpp"

#include "compiler/frontend/limits.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <charconv>

namespace lanewise::compiler::hlsl {
namespace {

bool is_digit(char character) { return character >= '0' && character <= '9'; }

bool is_identifier_character(char character) {
    return is_digit(character) || character == '_' || (character >= 'a' && character <= 'z') ||
           (character >= 'A' && character <= 'Z');
}

// Longer spellings come first.
constexpr std::string_view long_punctuators[] = {
    "<<=", ">>=", "...", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++",
    "--",  "+=",  "-=",  "*=", "/=", "%=", "&=", "|=", "^=", "::", "##"};

class Lexer {
public:
    Lexer(std::string_view text, const std::string* file, StringPool& pool)
        : file_(file), text_(pool.emplace_back(splice_lines(text))) {}

    Tokens run() {
        Tokens tokens;
        for (size_t previous_end = 0; skip_whitespace(); previous_end = offset_) {
            Token token{.starts_line = std::exchange(starts_line_, false),
                        .follows_space = offset_ != previous_end,
                        .location = get_location()};
            if (tokens.size() == limits::hlsl_tokens)
                fail(token.location, "the source has more tokens than the limit of {}", limits::hlsl_tokens);
            const size_t start = offset_;
            token.kind = scan_token();
            token.text = text_.substr(start, offset_ - start);
            tokens.push_back(token);
        }
        return tokens;
    }

private:
    // Removes each backslash that ends a line, and records where the physical lines start in the result.
    std::string splice_lines(std::string_view text) {
        std::string spliced;
        for (size_t start = 0; start < text.size();) {
            const size_t end = std::min(text.find('\n', start), text.size());
            const std::string_view line = text.substr(start, end - start);
            const size_t last = line.find_last_not_of(" \t\r");
            line_starts_.push_back(spliced.size());
            if (last != line.npos && line[last] == '\\')
                spliced.append(line.substr(0, last));
            else
                spliced.append(line).push_back('\n');
            start = end + 1;
        }
        return spliced;
    }

    SourceLocation get_location() {
        while (line_ < line_starts_.size() && line_starts_[line_] <= offset_)
            ++line_;
        return {file_, line_, static_cast<uint32_t>(offset_ - line_starts_[line_ - 1] + 1)};
    }

    char peek(size_t distance = 0) const {
        return offset_ + distance < text_.size() ? text_[offset_ + distance] : '\0';
    }

    void skip_while(bool (*predicate)(char)) {
        while (predicate(peek()))
            ++offset_;
    }

    // Returns whether a token follows.
    bool skip_whitespace() {
        while (offset_ < text_.size()) {
            if (peek() == '/' && peek(1) == '/') {
                offset_ = std::min(text_.find('\n', offset_), text_.size());
            } else if (peek() == '/' && peek(1) == '*') {
                const size_t end = text_.find("*/", offset_ + 2);
                if (end == text_.npos)
                    fail(get_location(), "unterminated comment");
                offset_ = end + 2;
            } else if (std::string_view(" \t\n\r\v\f").contains(peek())) {
                starts_line_ |= text_[offset_++] == '\n';
            } else {
                return true;
            }
        }
        return false;
    }

    Token::Kind scan_token() {
        if (is_digit(peek()) || (peek() == '.' && is_digit(peek(1))))
            return scan_number();
        if (peek() == '"' || peek() == '\'')
            return scan_quoted();
        if (!is_identifier_character(peek()))
            return scan_punctuator();
        skip_while(is_identifier_character);
        return Token::Kind::identifier;
    }

    Token::Kind scan_number() {
        skip_while(is_digit);
        // In 1.xxx the dot starts a swizzle.
        if (peek() == '.' && peek(1) != 'x' && peek(1) != 'r') {
            offset_ += text_.substr(offset_).starts_with(".#INF") ? 2 : 1;
            skip_while(is_digit);
        }
        if ((peek() == 'e' || peek() == 'E') && (peek(1) == '+' || peek(1) == '-') && is_digit(peek(2)))
            offset_ += 2;
        skip_while(is_identifier_character);
        return Token::Kind::number;
    }

    Token::Kind scan_quoted() {
        const char quote = text_[offset_++];
        while (offset_ < text_.size() && peek() != '\n') {
            const char character = text_[offset_++];
            if (character == quote)
                return quote == '"' ? Token::Kind::string : Token::Kind::character;
            if (character == '\\' && offset_ < text_.size() && peek() != '\n')
                ++offset_;
        }
        return Token::Kind::invalid;
    }

    Token::Kind scan_punctuator() {
        for (const std::string_view spelling : long_punctuators) {
            if (spelling[0] == peek() && text_.substr(offset_).starts_with(spelling)) {
                offset_ += spelling.size();
                return Token::Kind::punctuator;
            }
        }
        return std::string_view("()[]{}<>+-*/%&|^~!=?:;,.#").contains(text_[offset_++]) ? Token::Kind::punctuator
                                                                                        : Token::Kind::invalid;
    }

    const std::string* file_;
    std::vector<size_t> line_starts_;
    std::string_view text_;
    size_t offset_ = 0;
    uint32_t line_ = 0;
    bool starts_line_ = true;
};

bool has_hexadecimal_prefix(std::string_view text) { return text.starts_with("0x") || text.starts_with("0X"); }

uint64_t parse_character_literal(std::string_view text, const SourceLocation& location) {
    constexpr std::string_view escapes = "ntr0\\'\"", values{"\n\t\r\0\\'\"", escapes.size()};
    if (text.size() == 3)
        return static_cast<unsigned char>(text[1]);
    if (text.size() != 4 || text[1] != '\\' || !escapes.contains(text[2]))
        fail(location, "invalid character literal {}", text);
    return static_cast<unsigned char>(values[escapes.find(text[2])]);
}

}

Tokens tokenize(std::string_view text, const std::string* file, StringPool& pool) {
    return Lexer(text, file, pool).run();
}

bool is_float_literal(std::string_view text) {
    return text[0] != '\'' && !has_hexadecimal_prefix(text) && text.find_first_of(".eEfFhH") != text.npos;
}

IntegerLiteral parse_integer_literal(std::string_view text, const SourceLocation& location) {
    if (text[0] == '\'')
        return {parse_character_literal(text, location)};
    const int base = has_hexadecimal_prefix(text) ? 16 : text.starts_with("0b") ? 2 : text[0] == '0' ? 8 : 10;
    const char* const end = text.data() + text.size();
    IntegerLiteral literal;
    const auto result = std::from_chars(text.data() + (base == 16 || base == 2 ? 2 : 0), end, literal.value, base);
    if (result.ec == std::errc::result_out_of_range)
        fail(location, "the integer literal {} does not fit in 64 bits", text);
    constexpr std::string_view suffixes[] = {"", "u", "l", "ul", "lu", "ll", "ull", "llu"};
    const std::string suffix = lower_case({result.ptr, end});
    if (result.ec != std::errc() || !std::ranges::contains(suffixes, suffix))
        fail(location, "invalid integer literal '{}'", text);
    literal.is_unsigned = suffix.contains('u');
    literal.is_64_bit = suffix.contains("ll");
    return literal;
}

unsigned get_binary_precedence(std::string_view spelling) {
    static constexpr std::pair<std::string_view, unsigned> precedences[] = {
        {"||", 1}, {"&&", 2}, {"|", 3},  {"^", 4},  {"&", 5}, {"==", 6}, {"!=", 6}, {"<", 7},  {">", 7},
        {"<=", 7}, {">=", 7}, {"<<", 8}, {">>", 8}, {"+", 9}, {"-", 9},  {"*", 10}, {"/", 10}, {"%", 10}};
    for (const auto& [candidate, precedence] : precedences)
        if (candidate == spelling)
            return precedence;
    return 0;
}

}
