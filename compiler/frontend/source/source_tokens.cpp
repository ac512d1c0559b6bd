#include "compiler/frontend/source/source_tokens.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <cctype>

namespace lanewise::compiler {

bool is_word_letter(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_'; }

std::string without_comments_and_blanks(std::string_view text) {
    std::string code;
    for (size_t i = 0; i < text.size(); ++i) {
        if (text.substr(i).starts_with("//"))
            i = std::min(text.find('\n', i), text.size());
        else if (text.substr(i).starts_with("/*"))
            i = std::min(text.find("*/", i + 2), text.size()) + 1;
        else if (std::isspace(static_cast<unsigned char>(text[i])) == 0)
            code += text[i];
    }
    return code;
}

std::vector<std::string_view> tokens_of(std::string_view code) {
    std::vector<std::string_view> tokens;
    for (std::string_view line : split_lines(code)) {
        for (line = trim(line); !line.empty() && line[0] != '#'; line = trim(line.substr(tokens.back().size()))) {
            const auto word = static_cast<size_t>(std::ranges::find_if_not(line, is_word_letter) - line.begin());
            tokens.push_back(line.substr(0, line[0] == '"' ? line.find('"', 1) + 1 : word));
            if (tokens.back().empty())
                tokens.back() = line.substr(0, 1);
        }
    }
    return tokens;
}

size_t skip_brackets(Tokens tokens, size_t open) {
    int depth = 0;
    do {
        const char first = tokens[open++][0];
        depth += first == '(' || first == '[' || first == '{'   ? 1
                 : first == ')' || first == ']' || first == '}' ? -1
                                                                : 0;
    } while (depth > 0 && open < tokens.size());
    return open;
}

}
