#pragma once

#include "support/format.hpp"
#include "tests/harness/harness.hpp"

namespace lanewise::test {

// Runs the program in a folder, with little time and memory. The sanitizers need far more of both.
inline ProgramResult capped_lanewise(const ScratchFolder& folder, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), LANEWISE_PROGRAM);
    if (!sanitizers.empty())
        return run_program(arguments, {.folder = folder.path("")});
    return run_program(arguments, {.folder = folder.path(""), .max_bytes = uint64_t{2} << 30, .max_cpu_seconds = 20});
}

inline void check_refusal(const ProgramResult& result, std::string_view cause) {
    CAPTURE(cause);
    CAPTURE(result.err.substr(0, 400));
    CHECK(result.status == 2);
    CHECK(contains(result.err, cause));
}

// `pattern` with each number from 0 as {0}, and the one after it as {1}.
inline std::string numbered(const char* pattern, int count) {
    std::string text;
    for (int n = 0; n < count; ++n)
        text += format_dynamic(pattern, n, n + 1);
    return text;
}

}
