#pragma once

#include "gui/kit/draw.hpp"

// Syntax colours, one line at a time.
namespace lanewise::gui {

enum class Language : uint8_t { shader, assembly };

Language language_of(const std::string& path);

// Whether each line starts inside a /* comment */.
std::vector<bool> find_open_comments(const std::vector<std::string>& lines);

// Returns the width that it takes.
float draw_code(Box box, std::string_view line, Language language, bool starts_in_comment = false);

}
