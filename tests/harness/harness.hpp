#pragma once

#include "support/error.hpp"
#include "support/process.hpp"
#include "tests/harness/scratch_folder.hpp"

#include <doctest/doctest.h>

#include <functional>
#include <ostream>
#include <string>
#include <vector>

namespace lanewise::test {

// Those of this build, such as "address,undefined".
inline constexpr std::string_view sanitizers = LANEWISE_SANITIZE;

// The path of a file in the source tree, such as "samples/asm/waterfall.s".
std::string source_path(std::string_view relative);

// The files below a folder of the source tree whose names end in `suffix`, sorted. Finding none fails the test.
std::vector<std::string> source_files(std::string_view folder, std::string_view suffix);

// The InputError that `action` throws. Throwing none fails the test.
InputError input_error_of(const std::function<void()>& action);

inline bool contains(std::string_view text, std::string_view part) { return text.contains(part); }

}
