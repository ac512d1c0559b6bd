#pragma once

#include "support/error.hpp"

#include <algorithm>
#include <print>
#include <vector>

// What the benchmarks have in common as programs.
namespace lanewise::bench {

// Whether `name` contains one of the parts that the user gave, if there are any.
inline bool is_chosen(std::string_view name, const std::vector<std::string>& parts) {
    return parts.empty() || std::ranges::any_of(parts, [&](std::string_view part) { return name.contains(part); });
}

int exit_status_of(auto measure) {
    try {
        measure();
        return 0;
    } catch (const InputError& error) {
        std::print(stderr, "{}\n", render(error));
        return 1;
    }
}

}
