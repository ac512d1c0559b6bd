// glslang reports errors only as text: "ERROR: file:line: 'token' : cause", where any part but the cause may be absent.
#include "compiler/frontend/source/glsl_errors.hpp"

#include "compiler/frontend/source/file_names.hpp"
#include "compiler/frontend/source/source_tokens.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>

namespace lanewise::compiler {
namespace {

// Removes "file:line: " from the front of `message`. The file's name may hold colons too.
Location take_location(std::string_view& message, const std::string& path) {
    const size_t first = message.find(':', message.starts_with(path) ? path.size() : 0);
    for (size_t colon = first; colon != message.npos; colon = message.find(':', colon + 1)) {
        int line = 0;
        const auto [end, failure] = std::from_chars(message.data() + colon + 1, message.data() + message.size(), line);
        const std::string_view rest(end, message.data() + message.size());
        if (failure != std::errc() || !rest.starts_with(": "))
            continue;
        const std::string file(message.substr(0, colon));
        message = rest.substr(2);
        // Text with no name has a number: negative for the preamble, which holds the options' macros.
        if (file.starts_with('-') && file != path)
            return {path};
        return {std::ranges::all_of(file, ::isdigit) ? path : file, static_cast<unsigned>(std::max(line, 0))};
    }
    return {path};
}

std::string_view take_token(std::string_view& message) {
    const size_t end = message.find("' : ");
    if (!message.starts_with('\'') || end == message.npos || end == 0)
        return {};
    const std::string_view token = message.substr(1, end - 1);
    message.remove_prefix(end + 4);
    return token;
}

// glslang gives no column, but the token shows it if it stands just once on its line.
unsigned column_in(std::string_view line, std::string_view token) {
    std::vector<size_t> places;
    for (size_t at = line.find(token); at != line.npos; at = line.find(token, at + 1)) {
        const size_t end = at + token.size();
        const bool joins_left = at > 0 && is_word_letter(line[at - 1]) && is_word_letter(token.front());
        const bool joins_right = end < line.size() && is_word_letter(line[end]) && is_word_letter(token.back());
        if (!joins_left && !joins_right)
            places.push_back(at);
    }
    return places.size() == 1 ? static_cast<unsigned>(places[0] + 1) : 0;
}

unsigned column_of(const Location& where, std::string_view token) {
    if (where.line == 0 || token.empty())
        return 0;
    try {
        const std::string text = read_text(where.file);
        const auto lines = split_lines(text);
        return where.line <= lines.size() ? column_in(lines[where.line - 1], token) : 0;
    } catch (const InputError&) {
        return 0; // #line can name any file
    }
}

}

InputError first_glslang_error(std::string_view escaped_log, const std::string& path) {
    const std::string unescaped_log = unescape_file_name(escaped_log);
    const std::string_view log = unescaped_log;
    constexpr std::string_view mark = "ERROR: ";
    const size_t start = log.find(mark);
    if (start == log.npos)
        return InputError({path}, "{}", trim(log));
    const auto lines = split_lines(log.substr(start + mark.size()));
    std::string_view message = lines.at(0);
    Location where = take_location(message, path);
    const std::string_view token = take_token(message);
    where.column = column_of(where, token);
    // The token is one byte of the character, which would make the message invalid UTF-8.
    if (token.size() == 1 && static_cast<unsigned char>(token[0]) >= 0x80)
        return InputError(where, "a non-ASCII character is allowed only in a comment");
    message = trim(message);
    // This is how its parser says that its stack of 10,000 entries is full.
    if (message == "memory exhausted")
        return InputError(where, "brackets and statements are nested too deeply");
    if (message.contains("Missing entry point"))
        return InputError(where, "the shader has no main function");
    // The linker names the culprit on the next line.
    if (message.ends_with(':') && lines.size() > 1)
        return InputError(where, "{} {}", message, trim(lines[1]));
    return token.empty() ? InputError(where, "{}", message) : InputError(where, "'{}': {}", token, message);
}

}
