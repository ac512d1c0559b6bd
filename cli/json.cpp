#include "cli/json.hpp"

#include "cli/timing_json.hpp"
#include "driver/course/marking.hpp"
#include "driver/tools/code_check.hpp"
#include "driver/tools/comparison.hpp"
#include "driver/tools/diff/diff.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lanewise::cli {
namespace {

using Json = nlohmann::ordered_json;

std::string text_of(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n"; }

Json line_of(const Location& where) { return where.line == 0 ? Json() : Json(where.line); }

Json seconds_json(const driver::Seconds& seconds) {
    return {{"frontend", seconds.frontend}, {"compile", seconds.compile}, {"simulate", seconds.simulate}};
}

Json finding_json(const driver::PlacedFinding& placed) {
    const sim::Finding& finding = placed.finding;
    Json lanes = Json::array();
    for (unsigned lane = 0; lane < wave_size; ++lane) {
        if ((finding.lanes >> lane & 1) != 0)
            lanes.push_back(lane);
    }
    Json json{{"rule", sim::name_of(finding.rule)},
              {"severity", finding.severity == sim::Severity::error ? "error" : "warning"},
              {"expected", placed.is_expected},
              {"file", placed.where.file},
              {"line", line_of(placed.where)},
              {"pc", finding.address},
              {"step", placed.step},
              {"workgroup", finding.workgroup},
              {"wave", finding.wave},
              {"lanes", lanes},
              {"count", finding.count},
              {"message", finding.message},
              {"fix", finding.fix}};
    if (finding.pixel)
        json["pixel"] = *finding.pixel;
    if (!placed.debug_command.empty())
        json["debug"] = placed.debug_command;
    if (finding.cause_address)
        json["cause"] = {{"file", placed.cause.file}, {"line", line_of(placed.cause)}, {"pc", *finding.cause_address}};
    return json;
}

Json failure_json(const driver::Failure& failure) {
    Json differences = Json::array();
    for (const auto& difference : failure.differences)
        differences.push_back(
            {{"place", difference.place}, {"expected", difference.expected}, {"actual", difference.actual}});
    return {{"file", failure.where.file},
            {"line", line_of(failure.where)},
            {"message", failure.message},
            {"differences", differences}};
}

template <class Items, class Convert>
Json array_of(const Items& items, Convert convert) {
    Json array = Json::array();
    for (const auto& item : items)
        array.push_back(convert(item));
    return array;
}

Json report_json(const driver::Report& report) {
    using driver::Status;
    Json json{{"status", report.status == Status::pass   ? "pass"
                         : report.status == Status::fail ? "fail"
                                                         : "error"},
              {"target", report.target.name}};
    if (report.status == Status::cancelled)
        json["message"] = "stopped by Ctrl-C";
    for (const driver::Figure& figure : report.figures)
        json[std::string(figure.name)] = number_json(figure.value);
    json["seconds"] = seconds_json(report.seconds);
    json["findings"] = array_of(report.findings, finding_json);
    json["failures"] = array_of(report.failures, failure_json);
    json["unexecuted"] = array_of(report.unexecuted, [](const driver::Unexecuted& each) {
        return Json{
            {"file", each.where.file}, {"line", line_of(each.where)}, {"pc", each.address}, {"count", each.count}};
    });
    json["shown"] = Json::array();
    for (const driver::View& view : report.views) {
        for (const driver::View::Row& row : view.rows)
            json["shown"].push_back({{"name", row.name}, {"value", row.value}});
    }
    if (report.timing)
        json["timing"] = timing_json(*report.timing);
    json["saved"] = report.saved;
    return json;
}

}

std::string run_json(const driver::Report& report) { return text_of(report_json(report)); }

std::string comparison_json(std::span<const driver::ChipRun> runs) {
    return text_of(
        {{"runs", array_of(runs, [](const driver::ChipRun& each) {
              return each.report ? report_json(*each.report)
                                 : Json{{"status", "error"}, {"target", each.target.name}, {"message", each.refusal}};
          })}});
}

std::string check_json(const driver::CodeReport& report) {
    return text_of({{"status", report.has_errors() ? "fail" : "pass"},
                    {"target", report.target.name},
                    {"instructions", report.instructions},
                    {"computed_jumps", report.has_computed_jumps},
                    {"findings", array_of(report.findings, finding_json)}});
}

std::string diff_json(const driver::DiffReport& report) {
    Json json{{"status", report.parting ? "fail" : "pass"},
              {"target", report.target.name},
              {"compared", report.compared_words},
              {"undefined", report.undefined_words}};
    if (const std::optional<driver::Parting>& parting = report.parting) {
        Json& first = json["difference"] = {{"step", parting->step},           {"place", parting->place},
                                            {"expected", parting->meant},      {"actual", parting->actual},
                                            {"count", parting->count},         {"file", parting->where.file},
                                            {"line", line_of(parting->where)}, {"message", parting->blame}};
        first["pass"] = parting->pass.empty() ? Json() : Json(parting->pass);
        if (parting->is_stored) {
            first["workgroup"] = parting->workgroup;
            first["wave"] = parting->invocation / wave_size;
            first["lane"] = parting->invocation % wave_size;
        }
    }
    return text_of(json);
}

std::string test_json(std::span<const driver::TestResult> results) {
    using Status = driver::TestResult::Status;
    const auto count = [&](Status status) { return std::ranges::count(results, status, &driver::TestResult::status); };
    const auto result_json = [](const driver::TestResult& result) {
        return Json{{"path", result.path},
                    {"status", name_of(result.status)},
                    {"message", result.message},
                    {"seconds", result.seconds}};
    };
    return text_of({{"passed", count(Status::pass)},
                    {"failed", count(Status::fail) + count(Status::error)},
                    {"skipped", count(Status::skip)},
                    {"known_failures", count(Status::known)},
                    {"results", array_of(results, result_json)}});
}

std::string marks_json(std::span<const course::Submission> submissions) {
    Json marks = Json::array();
    size_t passed = 0;
    for (const auto& [name, files, mark] : submissions) {
        Json figures = Json::object();
        for (const course::Mark::Figure& figure : mark.figures)
            figures[figure.name] = figure.value ? Json(*figure.value) : Json();
        marks.push_back({{"submission", name},
                         {"mark", name_of(mark.verdict)},
                         {"figures", figures},
                         {"reason", mark.reason},
                         {"message", mark.problems}});
        passed += mark.verdict == course::Verdict::pass ? 1 : 0;
    }
    return text_of({{"passed", passed}, {"failed", submissions.size() - passed}, {"marks", marks}});
}

std::string error_json(const Location& where, std::string_view message) {
    return text_of({{"status", "error"},
                    {"message", message},
                    {"file", where.file.empty() ? Json() : Json(where.file)},
                    {"line", line_of(where)},
                    {"column", where.column == 0 ? Json() : Json(where.column)},
                    {"findings", Json::array()}});
}

std::string product_json(const Product& product) {
    Json json{{"status", "pass"}};
    if (product.program) {
        json["target"] = product.program->target.name;
        json["code_bytes"] = 4 * product.program->code.size();
    }
    for (const compiler::Statistic& statistic : product.statistics)
        json[std::string(statistic.key)] = number_json(statistic.value);
    if (product.seconds)
        json["seconds"] = {{"frontend", product.seconds->frontend}, {"compile", product.seconds->compile}};
    for (const auto& [key, text] : product.texts) {
        if (!text.empty())
            json[std::string(key)] = text;
    }
    return text_of(json);
}

std::string with_valid_utf8(std::string_view text) { return Json::parse(text_of(text)).get<std::string>(); }

}
