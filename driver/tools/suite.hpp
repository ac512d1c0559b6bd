#pragma once

#include "driver/run/run.hpp"

// Many jobs at once, for `lanewise test`.
namespace lanewise::driver {

struct TestResult {
    enum class Status : uint8_t { pass, fail, error, skip, known };

    std::string path;
    Status status = Status::skip;
    std::string message;
    double seconds = 0;
    std::vector<std::string> inputs; // the files that it read
};

struct Test {
    std::string path;
    bool was_named = true;                    // rather than found in a folder, where a YAML file may be something else
    std::optional<std::string> known_failure; // why it fails
    bool may_skip = true;
    std::function<void(const RunOptions&, TestResult&)> run; // for one that is not a job
};

std::string_view name_of(TestResult::Status status);

// Shares `running.simulator.threads` among the tests. Calls `finished` in the tests' order, on one thread at a time.
std::vector<TestResult> run_tests(std::span<const Test> tests, const PrepareOptions& preparing, RunOptions running,
                                  const std::function<void(const TestResult&)>& finished);

}
