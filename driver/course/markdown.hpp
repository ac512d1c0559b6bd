#pragma once

#include <cstdint>
#include <string>
#include <vector>

// As much of a Markdown file's structure as a lesson needs.
namespace lanewise::course {

// A run of text in one style. A link is its words alone.
struct Span {
    enum class Style : uint8_t { plain, code, strong };

    Style style = Style::plain;
    std::string text;
};

struct Passage {
    enum class Kind : uint8_t { title, heading, paragraph, item, code, comment };

    std::string text() const;

    Kind kind = Kind::paragraph;
    unsigned line = 0;
    bool is_quoted = false;
    std::vector<Span> spans; // code and a comment have one, with all their lines
    std::string info;        // what follows the fence that opens code
};

// In the order of the file, with nesting flattened. Throws an InputError if the file cannot be read.
std::vector<Passage> read_markdown(const std::string& path);

}
