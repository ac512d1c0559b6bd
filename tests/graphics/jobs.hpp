#pragma once

#include "driver/run/report.hpp"
#include "tests/harness/harness.hpp"

namespace lanewise::test {

inline constexpr std::array both_machines{"tahiti", "cypress"};
inline constexpr std::array family{"r600", "rv770", "cypress", "cayman"};

inline driver::PrepareOptions on(std::string_view target, bool optimise = true) {
    return {.target = find_target(target), .compiler = {.optimise = optimise, .validate = true}};
}

// Leaves the results in the job's memory.
inline void check_passes(driver::PreparedJob& job, const driver::RunOptions& options = {}) {
    const driver::Report report = run(job, job.memory, options);
    CHECK_MESSAGE((report.status == driver::Status::pass && report.findings.empty()), format_report(report));
}

}
