#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace lanewise::debugger {

enum class Change : uint8_t { kept, added, removed };

// The fewest changes that turn one list of lines into another, in order.
std::vector<Change> diff_lines(const std::vector<std::string_view>& before, const std::vector<std::string_view>& after);

// Where a line, counting from 1, has gone. One that is rewritten goes to what stands in its place.
uint32_t follow_line(uint32_t line, std::span<const Change> changes);

}
