#pragma once

#include "compiler/frontend/hlsl/syntax/diagnostics.hpp"

#include <deque>
#include <optional>
#include <span>
#include <vector>

namespace lanewise::compiler::hlsl {

// Owns the text that tokens and locations point to. A deque never moves its elements.
using StringPool = std::deque<std::string>;

struct Token {
    // An invalid token is an error only if it survives preprocessing.
    enum class Kind : uint8_t { identifier, number, string, character, punctuator, invalid, end };

    Kind kind = Kind::end;
    bool starts_line = false;
    bool follows_space = false;
    bool is_expandable = true;           // false for a macro's name inside its own expansion
    std::optional<bool> packs_row_major; // the last #pragma pack_matrix before this token
    std::string_view text;
    SourceLocation location;

    bool is_identifier() const { return kind == Kind::identifier; }
};

using Tokens = std::vector<Token>;
using TokenSpan = std::span<const Token>;

// Splits `text` into preprocessing tokens, without comments. `file` must outlive them.
Tokens tokenize(std::string_view text, const std::string* file, StringPool& pool);

struct IntegerLiteral {
    uint64_t value = 0;
    bool is_unsigned = false; // has the suffix u
    bool is_64_bit = false;   // has the suffix ll
};

bool is_float_literal(std::string_view text);

// Takes a number or a character literal.
IntegerLiteral parse_integer_literal(std::string_view text, const SourceLocation& location);

// The precedence of a binary operator, from 1 for ||. It is 0 for any other token.
unsigned get_binary_precedence(std::string_view spelling);

}
