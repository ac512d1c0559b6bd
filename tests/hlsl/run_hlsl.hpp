#pragma once

#include "tests/harness/harness.hpp"

namespace lanewise::test {

using Numbers = std::vector<double>;

// Runs `source` on tahiti, with `settings` as further lines of its job. Returns the buffer `results`, of doubles, which
// the settings must give. A finding fails the test.
Numbers run_hlsl(std::string_view source, std::string_view settings, std::string_view file_name = "shader.hlsl");

// Runs one invocation of `body`, and compares the numbers that it passes to put() with `expected`. The variable `zero`
// is 0, but no constant. `buffers` are further entries of the job's map of buffers.
void check_outputs(std::string_view declarations, std::string_view body, const Numbers& expected,
                   std::string_view settings = "", std::string_view buffers = "");

// The error that compiling `source` gives.
InputError get_compile_error(std::string_view source);

}
