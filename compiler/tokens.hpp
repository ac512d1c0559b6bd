#pragma once

#include "isa/program.hpp"

namespace lanewise::compiler {

// Splits the compiler's text forms into words. Blanks and commas separate them, a bracket "(" or ")" is a word by
// itself, and ";" starts a comment. Faults are InputErrors.
class Tokens {
public:
    Tokens(std::string_view text, std::string file);

    bool at_end() const { return next_ == tokens_.size(); }
    bool at_line_end() const { return peek() == "\n" || peek().starts_with('!') || at_end(); }
    std::string_view peek() const { return at_end() ? "" : tokens_[next_].text; }

    std::string_view take();
    bool accept(std::string_view word);
    void expect(std::string_view word);
    void end_line();

    // An integer, or the bits of a float if it has a decimal point.
    uint32_t number();
    std::optional<uint32_t> number_after(char sigil);

    // Reads "!LINE" or "!FILE:LINE", if that is next.
    SourceLine source_line();

    [[noreturn]] void fail(std::string_view expected) const;

private:
    struct Token {
        std::string_view text;
        unsigned line;
    };

    uint32_t as_number(std::string_view text) const;

    std::string file_;
    std::vector<Token> tokens_;
    size_t next_ = 0;
};

// A word has no type of its own, so it is shown as whatever it most likely is. Tokens::number reads it back.
std::string spell_number(uint32_t bits);

// Appends a source line to a line of code, as Tokens::source_line reads it, and then a comment.
std::string annotated(std::string code, SourceLine source, std::string_view comment);

}
