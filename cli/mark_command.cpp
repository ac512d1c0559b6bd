#include "cli/json.hpp"
#include "cli/options.hpp"
#include "cli/terminal.hpp"
#include "driver/course/lesson.hpp"
#include "driver/course/marking.hpp"
#include "driver/paths.hpp"
#include "driver/tools/test_selection.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace lanewise::cli {
namespace {

using course::Submission;
using course::Verdict;
using Table = std::vector<std::vector<std::string>>;

// A lesson stands for its last exercise.
std::vector<std::string> jobs_of(const std::string& path) {
    if (!driver::is_lesson(path))
        return driver::find_jobs(path);
    const std::vector<course::Stop> stops = course::read_lesson(path).stops;
    const auto last =
        std::find_if(stops.rbegin(), stops.rend(), [](const auto& stop) { return stop.exercise.has_value(); });
    if (last == stops.rend())
        throw InputError({path}, "this lesson has no exercise");
    return last->exercise->jobs;
}

// Its first row names the columns.
Table table_of(std::span<const Submission> submissions) {
    Table table{{"submission", "mark"}};
    for (const course::Mark::Figure& figure : submissions[0].mark.figures)
        table[0].push_back(figure.name);
    table[0].emplace_back("reason");
    for (const Submission& each : submissions) {
        std::vector<std::string> row{with_valid_utf8(each.name), std::string(name_of(each.mark.verdict))};
        for (const course::Mark::Figure& figure : each.mark.figures)
            row.push_back(figure.value ? driver::format_figure(*figure.value) : "");
        row.push_back(with_valid_utf8(each.mark.reason.substr(0, each.mark.reason.find('\n'))));
        table.push_back(std::move(row));
    }
    return table;
}

std::string format_table(const Table& table) {
    std::vector<std::string> lines(table.size());
    for (size_t column = 0; column < table[0].size(); ++column) {
        const size_t width =
            std::ranges::max(table, {}, [&](const auto& row) { return row[column].size(); })[column].size();
        for (size_t row = 0; row < table.size(); ++row)
            lines[row] += std::format("{:{}}", table[row][column], width + 2);
    }
    for (std::string& line : lines)
        line.erase(line.find_last_not_of(' ') + 1);
    return join(lines, "\n") + "\n";
}

// Students choose their files' names, and a spreadsheet would run a cell that starts like a formula.
std::string csv_cell(std::string_view text) {
    std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "'" : "";
    for (const char each : text)
        cell.append(each == '"' ? 2 : 1, each);
    return cell.find_first_of(",\"\r\n") == cell.npos ? cell : '"' + cell + '"';
}

std::string format_csv(Table table) {
    std::string text;
    for (std::vector<std::string>& row : table) {
        std::ranges::transform(row, row.begin(), csv_cell);
        text += join(row, ",") + "\r\n";
    }
    return text;
}

std::string format_marks(std::span<const Submission> submissions, bool is_quiet) {
    std::string text;
    for (const Submission& each : submissions) {
        if (!is_quiet && !each.mark.problems.empty())
            text += std::format("== {}\n{}\n", each.name, each.mark.problems);
    }
    const auto passed =
        std::ranges::count(submissions, Verdict::pass, [](const Submission& each) { return each.mark.verdict; });
    return std::format("{}{}\n{} of {} passed\n", text, format_table(table_of(submissions)), passed,
                       submissions.size());
}

}

ExitStatus mark_command(const Arguments& arguments) {
    if (!arguments.csv.empty() && driver::extension_of(arguments.csv) != ".csv")
        throw InputError({arguments.csv}, "--csv takes the .csv file to write");
    driver::RunOptions running = run_options(arguments);
    running.simulator.progress = [](uint64_t, uint64_t) { return !was_interrupted(); };
    if (arguments.max_steps.empty())
        running.simulator.max_steps = course::usual_max_steps;
    catch_interrupts();
    const std::vector<Submission> submissions =
        course::mark_folder(jobs_of(arguments.file), arguments.submissions, prepare_options(arguments), running);
    if (was_interrupted())
        return ExitStatus::interrupted;
    if (!arguments.csv.empty())
        write_file(arguments.csv, format_csv(table_of(submissions)));
    print(arguments.json ? marks_json(submissions) : format_marks(submissions, arguments.quiet));
    const auto passes = [](const Submission& each) { return each.mark.verdict == Verdict::pass; };
    return std::ranges::all_of(submissions, passes) ? ExitStatus::success : ExitStatus::failed;
}

}
