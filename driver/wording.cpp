#include "driver/wording.hpp"

#include <algorithm>
#include <bit>
#include <cctype>
#include <format>

namespace lanewise::driver {

std::string format_seconds(double seconds) {
    return seconds >= 1 ? std::format("{:.2f} s", seconds)
                        : std::format("{:.{}f} ms", 1000 * seconds, seconds < 0.01 ? 1 : 0);
}

std::string grouped(uint64_t count) {
    std::string digits = std::to_string(count);
    for (size_t end = digits.size(); end > 3; end -= 3)
        digits.insert(end - 3, 1, ',');
    return digits;
}

std::string counted(uint64_t count, std::string_view noun) {
    return std::format("{} {}{}", grouped(count), noun, count == 1 ? "" : "s");
}

std::string percent(double share) { return std::format("{:.0f}%", 100 * share); }

std::vector<std::string> lane_ranges(LaneMask lanes) {
    std::vector<std::string> ranges;
    while (lanes != 0) {
        const int first = std::countr_zero(lanes), last = first + std::countr_one(lanes >> first) - 1;
        ranges.push_back(first == last ? std::to_string(first) : std::format("{}-{}", first, last));
        lanes &= ~LaneMask{1} << last;
    }
    return ranges;
}

std::string quoted_for_shell(std::string_view word) {
    const auto is_plain = [](unsigned char c) {
        return std::isalnum(c) != 0 || std::string_view("+,-./:=@_").contains(char(c));
    };
    if (!word.empty() && std::ranges::all_of(word, is_plain))
        return std::string(word);
    std::string quoted = "'";
    for (const char c : word)
        quoted += c == '\'' ? "'\\''" : std::string(1, c);
    return quoted + "'";
}

}
