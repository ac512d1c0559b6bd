#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lanewise {

std::vector<std::string_view> split_lines(std::string_view text);
std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);

template <class Texts>
std::string join(const Texts& texts, std::string_view separator) {
    std::string joined;
    std::string_view before;
    for (const auto& text : texts) {
        joined.append(before).append(text);
        before = separator;
    }
    return joined;
}

// The known name that takes the fewest edits to reach from `name`, for "did you mean". Empty if none is known.
std::string_view nearest_name(std::string_view name, std::span<const std::string_view> known);

}
