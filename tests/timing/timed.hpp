#pragma once

#include "driver/run/report.hpp"
#include "driver/timing/timing_report.hpp"
#include "tests/harness/harness.hpp"

namespace lanewise::test {

// Runs a job with a profile. It must pass. `code` is saved beside it as code.s, or if it is GLSL as code.comp.
inline driver::Report run_timed(const std::string& job, std::string_view code = {}) {
    const ScratchFolder folder;
    folder.write(code.starts_with("#version") ? "code.comp" : "code.s", code);
    driver::Report report = driver::run_file(folder.write("job.yaml", job), {},
                                             {.simulator{.check = sim::CheckLevel::none}, .timing{true, true}});
    REQUIRE(format_problems(report) == "");
    REQUIRE(report.timing);
    return report;
}

inline double figure(const driver::Report& report, std::string_view name) { return value_of(report.figures, name); }

inline std::string repeated(std::string_view text, unsigned times) {
    return std::format(".rept {}\n{}\n.endr\n", times, text);
}

inline bool is_near(double value, double expected, double tolerance) {
    return std::abs(value - expected) <= tolerance * expected;
}

}
