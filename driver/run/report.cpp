#include "driver/run/report.hpp"

#include "driver/timing/timing_text.hpp"
#include "driver/wording.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <bit>

namespace lanewise::driver {
namespace {

// Such as "lanes 0-3, 8".
std::string format_lanes(LaneMask lanes) {
    constexpr size_t most_runs = 6;
    if (lanes == ~LaneMask{0})
        return "all lanes";
    const std::vector<std::string> runs = lane_ranges(lanes);
    if (runs.size() > most_runs)
        return std::format("lanes {:#018x}", lanes);
    return std::format("lane{} {}", std::has_single_bit(lanes) ? "" : "s", join(runs, ", "));
}

std::string format_finding(const PlacedFinding& placed, size_t steps) {
    const sim::Finding& finding = placed.finding;
    std::string text = format_rule_broken(placed);
    const auto [x, y, z] = finding.workgroup;
    const std::string wave = placed.stage == Stage::vertex ? std::format("vertex wave {}", x)
                             : placed.stage == Stage::fragment
                                 ? std::format("the wave that starts at pixel ({}, {})", x, y)
                                 : std::format("workgroup ({}, {}, {}), wave {}", x, y, z, finding.wave);
    const std::string pixel = finding.pixel
                                  ? std::format(" (pixel ({}, {}){})", (*finding.pixel)[0], (*finding.pixel)[1],
                                                std::has_single_bit(finding.lanes) ? "" : " first")
                                  : "";
    text += std::format("  {} {}{}, {}at address {:#x}\n",
                        finding.count == 1 ? "in" : counted(finding.count, "time") + ", first in",
                        steps == 1 ? "" : std::format("step {}, ", placed.step + 1), wave,
                        finding.lanes == 0 ? "" : format_lanes(finding.lanes) + pixel + ", ", finding.address);
    text += finding.fix.empty() ? "" : std::format("  fix: {}\n", finding.fix);
    return placed.debug_command.empty() ? text : text + std::format("  see: {}\n", placed.debug_command);
}

std::string format_unexecuted(const Report& report) {
    size_t count = 0;
    std::string list;
    for (const Unexecuted& each : report.unexecuted) {
        count += each.count;
        list += std::format("    {}{}: {} from address {:#x}\n", each.where.file,
                            each.where.line == 0 ? "" : std::format(":{}", each.where.line),
                            counted(each.count, "instruction"), each.address);
    }
    if (count == 0)
        return report.lists_unexecuted ? "  every instruction was executed\n" : "";
    return std::format("  {} of the code's {} never ran{}", count, counted(report.code_instructions, "instruction"),
                       report.lists_unexecuted ? ":\n" + list : " (--unexecuted lists them)\n");
}

std::string format_failure(const Failure& failure) {
    size_t place_width = 0, expected_width = 0;
    for (const Failure::Difference& difference : failure.differences) {
        place_width = std::max(place_width, difference.place.size());
        expected_width = std::max(expected_width, difference.expected.size());
    }
    std::string text = render_message(failure.where, "error", failure.message);
    for (const Failure::Difference& difference : failure.differences)
        text += std::format("  {:{}}  expected {:{}}  got {}\n", difference.place, place_width, difference.expected,
                            expected_width, difference.actual);
    return text;
}

std::string format_views(std::span<const View> views) {
    size_t width = 0;
    for (const View& view : views) {
        for (const View::Row& row : view.rows)
            width = std::max(width, row.name.size());
    }
    std::string text;
    for (const View& view : views) {
        for (const View::Row& row : view.rows)
            text += std::format("{:{}}  {}{}\n", row.name, width, row.value,
                                view.is_cut_short && &row == &view.rows.back() ? ", ..." : "");
    }
    const auto cut = std::ranges::find(views, true, &View::is_cut_short);
    return cut == views.end() ? text : text + std::format("(--show {} prints all of it)\n", cut->name);
}

std::string format_outcome(const Report& report) {
    if (report.status == Status::cancelled)
        return "stopped by Ctrl-C, with nothing checked or saved";
    std::vector<std::string> parts;
    const auto count_of = [&](sim::Severity severity) {
        return static_cast<uint64_t>(std::ranges::count_if(report.findings, [&](const PlacedFinding& placed) {
            return placed.finding.severity == severity && !placed.is_expected;
        }));
    };
    if (!report.failures.empty())
        parts.push_back(
            std::format("{} of {} failed", report.failures.size(), counted(report.expectations, "expectation")));
    else if (report.expectations > 0)
        parts.push_back(counted(report.expectations, "expectation") + " met");
    if (const uint64_t errors = count_of(sim::Severity::error))
        parts.push_back(counted(errors, "error"));
    if (const uint64_t warnings = count_of(sim::Severity::warning))
        parts.push_back(counted(warnings, "warning"));
    return parts.empty() ? "ran to its end, with no expectations to check" : join(parts, ", ");
}

}

std::string format_rule_broken(const PlacedFinding& placed) {
    const sim::Finding& finding = placed.finding;
    const char* severity = placed.is_expected                         ? "expected"
                           : finding.severity == sim::Severity::error ? "error"
                                                                      : "warning";
    std::string text =
        render_message(placed.where, severity, std::format("{} [{}]", finding.message, sim::name_of(finding.rule)));
    if (placed.cause.line != 0 && (placed.cause.line != placed.where.line || placed.cause.file != placed.where.file))
        text += render_message(placed.cause, "note", "the earlier instruction is here");
    return text;
}

std::string format_problems(const Report& report) {
    std::string text;
    for (const PlacedFinding& finding : report.findings)
        text += format_finding(finding, report.steps);
    for (const Failure& failure : report.failures)
        text += format_failure(failure);
    return text;
}

std::string format_report(const Report& report) {
    std::string text = format_problems(report) + format_views(report.views);
    if (report.timing)
        text += (text.empty() ? "" : "\n") + format_timing(*report.timing);
    for (const std::string& path : report.saved)
        text += std::format("saved {}\n", path);
    const sim::Statistics& statistics = report.statistics;
    text += text.empty() ? "" : "\n";
    text += std::format("{} {} on {}: {}\n",
                        report.status == Status::pass   ? "PASS"
                        : report.status == Status::fail ? "FAIL"
                                                        : "STOP",
                        report.path, report.target.name, format_outcome(report));
    text += std::format("  {} ran {}, using {} of their lanes\n", counted(statistics.waves, "wave"),
                        counted(statistics.instructions, "instruction"), percent(statistics.lane_use()));
    text += format_unexecuted(report);
    return text + std::format("  {} to build, {} to simulate\n",
                              format_seconds(report.seconds.frontend + report.seconds.compile),
                              format_seconds(report.seconds.simulate));
}

}
