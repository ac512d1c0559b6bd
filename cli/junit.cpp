#include "cli/junit.hpp"

#include "cli/json.hpp"

#include <algorithm>

namespace lanewise::cli {
namespace {

using driver::TestResult;
using TestStatus = TestResult::Status;

// XML 1.0 has no way to write most control characters, and a path or a quoted line need not be UTF-8.
std::string xml_text(std::string_view text) {
    std::string escaped;
    for (const char c : with_valid_utf8(text)) {
        if (c == '<' || c == '>' || c == '&' || c == '"' || c == '\n')
            escaped += std::format("&#{};", static_cast<int>(c));
        else
            escaped += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
    }
    return escaped;
}

std::string junit_case(const TestResult& result) {
    const std::string start = std::format(R"(    <testcase classname="lanewise" name="{}" time="{:.3f}")",
                                          xml_text(result.path), result.seconds);
    if (result.status == TestStatus::pass)
        return start + "/>\n";
    const char* element = result.status == TestStatus::fail    ? "failure"
                          : result.status == TestStatus::error ? "error"
                                                               : "skipped";
    return std::format("{0}>\n      <{1} message=\"{2}\">{3}</{1}>\n    </testcase>\n", start, element,
                       xml_text(result.message.substr(0, result.message.find('\n'))), xml_text(result.message));
}

}

std::string format_junit(std::span<const TestResult> results) {
    const auto count = [&](TestStatus status) { return std::ranges::count(results, status, &TestResult::status); };
    std::string cases;
    double seconds = 0;
    for (const TestResult& result : results) {
        cases += junit_case(result);
        seconds += result.seconds;
    }
    return std::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="lanewise" tests="{}" failures="{}" errors="{}" skipped="{}" time="{:.3f}">
{}  </testsuite>
</testsuites>
)",
                       results.size(), count(TestStatus::fail), count(TestStatus::error),
                       count(TestStatus::skip) + count(TestStatus::known), seconds, cases);
}

}
