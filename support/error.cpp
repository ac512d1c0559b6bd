#include "support/error.hpp"

#include "support/files.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <filesystem>

namespace lanewise {
namespace {

constexpr size_t longest_quoted_line = 300;

std::string place(const Location& where) {
    std::string text = where.file.empty() ? "lanewise" : where.file;
    if (where.line != 0)
        text += std::format(":{}", where.line);
    if (where.line != 0 && where.column != 0)
        text += std::format(":{}", where.column);
    return text;
}

std::string line_at(const Location& where) {
    // A pipe cannot be read a second time.
    std::error_code ignored;
    if (where.line == 0 || !std::filesystem::is_regular_file(where.file, ignored))
        return {};
    try {
        const std::string text = read_text(where.file);
        const auto lines = split_lines(text);
        return where.line <= lines.size() ? std::string(lines[where.line - 1]) : "";
    } catch (const InputError&) {
        return {};
    }
}

// Tabs would move the caret, and other control characters could drive the terminal.
std::string printable(std::string text) {
    std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' && c != '\n'; }, ' ');
    return text;
}

std::string quote(const Location& where) {
    const std::string line = printable(line_at(where));
    if (line.empty() || line.size() > longest_quoted_line)
        return {};
    std::string text = std::format("{:5} | {}\n", where.line, line);
    if (where.column != 0 && where.column <= line.size() + 1)
        text += std::format("      | {:>{}}\n", '^', where.column);
    // Text from a web page often has these, and no parser's message shows them.
    if (line.contains("\u00a0"))
        text += "      | this line has a no-break space, which is not taken for a plain one\n";
    return text;
}

}

std::string render_message(const Location& where, std::string_view severity, std::string_view message) {
    return std::format("{}: {}: {}\n{}", printable(place(where)), severity, printable(std::string(message)),
                       quote(where));
}

}
