#pragma once

#include "support/error.hpp"

#include <span>
#include <string_view>
#include <vector>

// The parts of an assembler that are the same for every machine.
namespace lanewise::assembly {

struct Token {
    enum class Kind : uint8_t {
        name,
        number,
        string,
        verbatim, // the YAML between .amdgpu_metadata and its end
        punctuation,
        end_of_line,
    };

    Kind kind;
    std::string_view text;
    unsigned line;
    unsigned column;

    // Ignores letter case.
    bool is(std::string_view word) const;
};

bool is_name(std::string_view text);

// As much of the text's start as could be part of a name.
std::string_view leading_word(std::string_view text);

// A cursor over a file's tokens, without its comments. The text must outlive it.
class Tokens {
public:
    Tokens(std::string_view text, std::string file, unsigned first_line = 1);

    const std::string& file() const { return file_; }

    bool finished() const { return position_ == tokens_.size(); }
    size_t position() const { return position_; }
    void go_to(size_t position) { position_ = position; }
    void next_line(); // fails unless this one has been read to its end

    // These never go past the end of the line.
    const Token& peek(size_t ahead = 0) const;
    const Token& take();
    std::span<const Token> rest_of_line() const;
    std::string_view skip_rest_of_line(); // returns its text
    bool at_end_of_line() const { return peek().kind == Token::Kind::end_of_line; }

    bool accept(std::string_view word);
    bool accept_call(std::string_view name); // and the bracket after it
    void expect(std::string_view word);
    const Token& take_name(std::string_view what);
    std::string string(); // takes one in double quotes, with C's escapes

    // Takes one of `names`, in any letter case, and returns its index. `what` describes them if it is none of them.
    unsigned take_one_of(std::span<const std::string_view> names, std::string_view what);

    Location where(const Token& token) const { return {file_, token.line, token.column}; }
    [[noreturn]] void fail_expecting(std::string_view what) const;

private:
    std::string file_;
    std::vector<Token> tokens_;
    size_t position_ = 0;
};

}
