#include "cli/json.hpp"
#include "cli/junit.hpp"
#include "cli/options.hpp"
#include "cli/terminal.hpp"
#include "driver/course/claims.hpp"
#include "driver/data/file_formats.hpp"
#include "driver/job/load.hpp"
#include "driver/paths.hpp"
#include "driver/run/report.hpp"
#include "driver/tools/test_selection.hpp"
#include "driver/wording.hpp"
#include "support/files.hpp"

#include <algorithm>
#include <charconv>
#include <cstdio>

namespace lanewise::cli {
namespace {

using namespace driver;

Selection selection_of(const Arguments& arguments) {
    Selection selection{arguments.files, arguments.list, arguments.root, arguments.known_failures, 0, 0};
    const char* end = arguments.shard.data() + arguments.shard.size();
    const char* slash = std::from_chars(arguments.shard.data(), end, selection.shard).ptr;
    const bool is_whole = slash != end && *slash == '/' && std::from_chars(slash + 1, end, selection.shards).ptr == end;
    if (!is_whole || selection.shard < 1 || selection.shard > selection.shards)
        throw InputError({}, "--shard takes I/N with I from 1 to N, not '{}'", arguments.shard);
    return selection;
}

// A lesson is played, rather than run as a job.
void play_lessons(std::span<Test> tests) {
    for (Test& test : tests) {
        if (!is_lesson(test.path))
            continue;
        test.run = [path = test.path](const RunOptions& running, TestResult& result) {
            const Report report{.failures = check_lesson(course::read_lesson(path), running.simulator)};
            result.status = report.failures.empty() ? TestResult::Status::pass : TestResult::Status::fail;
            result.message = format_problems(report);
        };
    }
}

bool is_verdict(const TestResult& result) {
    return result.status != TestResult::Status::skip && result.status != TestResult::Status::known;
}

bool is_worth_printing(const TestResult& result, const Arguments& arguments) {
    if (arguments.json || (was_interrupted() && result.status == TestResult::Status::skip))
        return false;
    return !arguments.quiet || (is_verdict(result) && result.status != TestResult::Status::pass);
}

std::string format_result(const TestResult& result) {
    constexpr std::array labels{"PASS ", "FAIL ", "ERROR", "SKIP ", "KNOWN"};
    const bool is_brief = !is_verdict(result);
    return std::format("{} {} ({})\n{}", labels[static_cast<size_t>(result.status)], result.path,
                       is_brief ? result.message : format_seconds(result.seconds), is_brief ? "" : result.message);
}

void write_junit(const Arguments& arguments, std::span<const TestResult> results) {
    for (const TestResult& result : results)
        refuse_overwriting(arguments.junit, result.inputs, {});
    refuse_overwriting(arguments.junit, std::array{arguments.list, arguments.known_failures}, {});
    write_file(arguments.junit, format_junit(results));
}

}

ExitStatus test_command(const Arguments& arguments) {
    std::vector<Test> tests = find_tests(selection_of(arguments));
    play_lessons(tests);
    // `--junit *.yaml` would otherwise write over the first job.
    if (is_named_like_job(arguments.junit) || shader_kind(arguments.junit))
        throw InputError({arguments.junit},
                         "--junit takes the file to write, and this is named like a job or a shader");
    if (has_format_extension(arguments.junit) && extension_of(arguments.junit) != ".xml")
        throw InputError({arguments.junit}, "--junit writes XML, not a {} file", extension_of(arguments.junit));
    if (!is_folder(path_beside(arguments.junit, ".")) || is_folder(arguments.junit))
        throw InputError({arguments.junit}, "--junit takes a file in a folder that exists");
    RunOptions running = run_options(arguments);
    running.simulator.progress = [](uint64_t, uint64_t) { return !was_interrupted(); };
    catch_interrupts();
    const std::vector<TestResult> results =
        run_tests(tests, prepare_options(arguments), running, [&](const TestResult& result) {
            if (is_worth_printing(result, arguments)) {
                std::fputs(format_result(result).c_str(), stdout);
                std::fflush(stdout);
            }
        });
    if (!arguments.junit.empty())
        write_junit(arguments, results);
    const auto count = [&](TestResult::Status status) {
        return std::ranges::count(results, status, &TestResult::status);
    };
    const auto passed = count(TestResult::Status::pass), errors = count(TestResult::Status::error),
               failed = count(TestResult::Status::fail), known = count(TestResult::Status::known);
    print(arguments.json ? test_json(results)
                         : std::format("\n{} passed, {} failed, {} skipped{}\n", passed, failed + errors,
                                       count(TestResult::Status::skip),
                                       known == 0 ? "" : std::format(", {} known to fail", known)));
    if (was_interrupted())
        return ExitStatus::interrupted;
    if (passed + failed + errors + known == 0) {
        report_error({}, "error", results.empty() ? "no test ran: the shard is empty" : "no test ran: all were skipped",
                     false);
        return ExitStatus::unusable_input;
    }
    return failed > 0 ? ExitStatus::failed : errors > 0 ? ExitStatus::unusable_input : ExitStatus::success;
}

}
