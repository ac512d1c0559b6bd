#include "driver/tools/suite.hpp"

#include "driver/job/load.hpp"
#include "driver/prepare/outputs.hpp"
#include "driver/run/report.hpp"
#include "isa/features.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>

namespace lanewise::driver {
namespace {

using TestStatus = TestResult::Status;

// Only a chip that the command line imposes excuses a job. What its own chip lacks is a fault.
PreparedJob prepare_test(const std::string& path, const PrepareOptions& preparing) {
    Job job = load_job(path, preparing.target);
    const bool is_imposed = preparing.target && preparing.target != job.target;
    try {
        return prepare(std::move(job), preparing);
    } catch (const MissingFeature& lack) {
        if (is_imposed)
            throw;
        throw InputError(lack);
    }
}

void run_test(const Test& test, PrepareOptions preparing, const RunOptions& running, TestResult& result) {
    const auto& progress = running.simulator.progress;
    result.message = "stopped by Ctrl-C";
    if (progress && !progress(0, 1))
        return;
    if (test.run)
        return test.run(running, result);
    if (!test.was_named && !resembles_job(test.path)) {
        result.message = "not a job";
        return;
    }
    if (!preparing.output_folder.empty())
        preparing.output_folder = folder_for_job(preparing.output_folder, test.path);
    PreparedJob job = prepare_test(test.path, preparing);
    result.inputs = job.inputs;
    Report report = run(job, job.memory, running);
    if (report.status == Status::cancelled)
        return;
    std::erase_if(report.findings, [](const PlacedFinding& finding) { return finding.is_expected; });
    result.status = report.status == Status::pass ? TestStatus::pass : TestStatus::fail;
    result.message = format_problems(report);
}

// One job's fault, even one of our own, must not cost the results of the others.
TestResult result_of(const Test& test, const PrepareOptions& preparing, const RunOptions& running) {
    TestResult result{.path = test.path, .inputs = {test.path}};
    try {
        const Stopwatch stopwatch(result.seconds);
        run_test(test, preparing, running, result);
    } catch (const Skipped& reason) {
        result.status = test.may_skip ? TestStatus::skip : TestStatus::fail;
        result.message = test.may_skip ? reason.what() : render(reason);
    } catch (const MissingFeature& reason) {
        result.status = TestStatus::skip;
        result.message = reason.what();
    } catch (const InputError& error) {
        result.status = TestStatus::error;
        result.message = render(error);
    } catch (const std::exception& error) {
        result.status = TestStatus::error;
        result.message = render_message({test.path}, "internal error", error.what());
        return result;
    }
    if (test.known_failure && result.status != TestStatus::skip) {
        const bool passed = result.status == TestStatus::pass;
        result.status = passed ? TestStatus::fail : TestStatus::known;
        result.message = passed ? render_message({test.path}, "error", "this passes; take it off the known failures")
                                : *test.known_failure;
    }
    return result;
}

}

std::string_view name_of(TestResult::Status status) {
    return std::array{"pass", "fail", "error", "skip", "known"}[static_cast<size_t>(status)];
}

std::vector<TestResult> run_tests(std::span<const Test> tests, const PrepareOptions& preparing, RunOptions running,
                                  const std::function<void(const TestResult&)>& finished) {
    const size_t threads = running.simulator.thread_count();
    const size_t workers = std::clamp<size_t>(tests.size(), 1, threads);
    running.simulator.threads = static_cast<unsigned>(threads / workers);
    std::vector<std::optional<TestResult>> waiting(tests.size());
    std::vector<TestResult> results;
    std::atomic<size_t> next = 0;
    std::mutex mutex;
    const auto work = [&] {
        for (size_t index = next++; index < tests.size(); index = next++) {
            TestResult result = result_of(tests[index], preparing, running);
            const std::scoped_lock lock(mutex);
            waiting[index] = std::move(result);
            while (results.size() < tests.size() && waiting[results.size()])
                finished(results.emplace_back(std::move(*waiting[results.size()])));
        }
    };
    std::vector<std::jthread> helpers;
    for (size_t worker = 1; worker < workers; ++worker)
        helpers.emplace_back(work);
    work();
    helpers.clear();
    return results;
}

}
