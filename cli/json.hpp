#pragma once

#include "driver/tools/suite.hpp"

namespace lanewise::driver {
struct ChipRun;
struct CodeReport;
struct DiffReport;
}

namespace lanewise::course {
struct Submission;
}

// The one object that each command prints with --json. Users' scripts rely on its names.
namespace lanewise::cli {

std::string run_json(const driver::Report& report);
std::string check_json(const driver::CodeReport& report);
std::string diff_json(const driver::DiffReport& report);
std::string comparison_json(std::span<const driver::ChipRun> runs);
std::string test_json(std::span<const driver::TestResult> results);
std::string marks_json(std::span<const course::Submission> submissions);
std::string error_json(const Location& where, std::string_view message);

// What `compile`, `asm`, `disasm` and `init` made.
struct Product {
    const Program* program = nullptr;
    std::span<const compiler::Statistic> statistics;
    std::optional<driver::Seconds> seconds;
    std::vector<std::pair<std::string_view, std::string>> texts; // those that are empty are left out
};

std::string product_json(const Product& product);

// With U+FFFD for each byte that is not UTF-8.
std::string with_valid_utf8(std::string_view text);

}
