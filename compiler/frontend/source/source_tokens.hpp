#pragma once

#include <span>
#include <string_view>
#include <vector>

// Just enough of GLSL's syntax to find directives and declarations.
namespace lanewise::compiler {

using Tokens = std::span<const std::string_view>;

bool is_word_letter(char letter);

// A source that has not been preprocessed, in a form that is easy to search.
std::string without_comments_and_blanks(std::string_view text);

// Words, strings and single marks. Directives are left out.
std::vector<std::string_view> tokens_of(std::string_view code);

// Just past the bracket that closes the one at `open`, or past that token if it is no bracket.
size_t skip_brackets(Tokens tokens, size_t open);

}
