#include "driver/tools/code_check.hpp"

#include "driver/job/load.hpp"
#include "driver/launch/dispatch.hpp"
#include "driver/opencl/kernel_call.hpp"
#include "driver/run/report.hpp"
#include "driver/wording.hpp"
#include "isa/object/code_object.hpp"
#include "simulator/check/every_path.hpp"

#include <algorithm>
#include <span>

namespace lanewise::driver {
namespace {

constexpr size_t max_findings_shown = 100;

struct Subject {
    Program program;
    std::string file;
    std::vector<uint32_t> functions; // the addresses where a wave may begin, besides the entry
};

std::vector<Subject> subjects_of_job(const std::string& path, const PrepareOptions& preparing) {
    const PreparedJob job = prepare_file(path, preparing);
    std::vector<Subject> subjects;
    for (size_t step = 0; step < job.steps.size(); ++step) {
        for (size_t shader = 0; const auto& program : job.steps[step].command->programs()) {
            const std::string& file = job.job.steps[step].shaders[shader++].path;
            if (!std::ranges::contains(subjects, *program, &Subject::program))
                subjects.push_back({*program, file});
        }
    }
    return subjects;
}

// Code with no kernels: from the entry that is named, or from its start and each function's.
Subject functions_in(const Program& whole, const std::string& path, const std::string& entry) {
    Subject subject{whole, path};
    if (!entry.empty() && !whole.interface)
        subject.program.header.entry = entry_offset(whole, entry, {path});
    else if (whole.object && whole.target.generation == Generation::gfx6)
        subject.functions = function_starts(whole.object->file);
    return subject;
}

std::vector<Subject> subjects_in(const Program& whole, const std::string& path, const std::string& entry) {
    if (whole.code.empty())
        throw InputError({path}, "there is no code in this file");
    if (!whole.object || whole.object->kernels.empty())
        return {functions_in(whole, path, entry)};
    std::vector<Subject> subjects;
    for (const object::Kernel& kernel : whole.object->kernels) {
        if (entry.empty() || &kernel == choose_kernel(whole, entry, {path}))
            subjects.push_back({kernel_program(whole, kernel), path});
    }
    return subjects;
}

void check(const Subject& subject, const RunOptions& running, CodeReport& report) {
    sim::PathReport found =
        blaming({subject.file}, [&] { return sim::check_every_path(subject.program, subject.functions); });
    report.target = subject.program.target;
    report.instructions += found.instructions;
    report.has_computed_jumps |= found.has_computed_jumps;
    for (sim::Finding& finding : found.findings) {
        finding.severity = running.warnings_are_errors ? sim::Severity::error : finding.severity;
        if (running.simulator.reports(finding.rule))
            report.findings.push_back(place(std::move(finding), subject.program, subject.file));
    }
}

CodeReport check_all(const std::vector<Subject>& subjects, const std::string& path, const RunOptions& running) {
    if (subjects.empty())
        throw InputError({path}, "this job runs no code, so there is nothing to check");
    CodeReport report{.path = path};
    for (const Subject& subject : subjects)
        check(subject, running, report);
    return report;
}

size_t count_of(const CodeReport& report, sim::Severity severity) {
    return size_t(std::ranges::count_if(
        report.findings, [&](const PlacedFinding& placed) { return placed.finding.severity == severity; }));
}

}

bool CodeReport::has_errors() const { return count_of(*this, sim::Severity::error) != 0; }

CodeReport check_code(const Program& code, const std::string& path, const std::string& entry,
                      const RunOptions& running) {
    return check_all(subjects_in(code, path, entry), path, running);
}

CodeReport check_file(const std::string& path, const PrepareOptions& preparing, const RunOptions& running) {
    const std::optional<ShaderKind> kind = shader_kind(path);
    if (!kind || is_named_like_job(path))
        return check_all(subjects_of_job(path, preparing), path, running);
    Seconds seconds;
    const Program code = load_shader({{path}, path, *kind, preparing.frontend}, preparing.compiler, seconds).program;
    return check_code(code, path, preparing.frontend.entry, running);
}

std::string format_report(const CodeReport& report) {
    std::string text;
    const size_t shown = std::min(report.findings.size(), max_findings_shown);
    for (const PlacedFinding& placed : std::span(report.findings).first(shown))
        text += format_rule_broken(placed) + std::format("  fix: {}\n", placed.finding.fix);
    if (shown < report.findings.size())
        text += std::format("and {}, which --json lists\n", counted(report.findings.size() - shown, "more finding"));
    text += std::format("{}{} {} on {}: {} and {} on every path through {}\n", text.empty() ? "" : "\n",
                        report.has_errors() ? "FAIL" : "PASS", report.path, report.target.name,
                        counted(count_of(report, sim::Severity::error), "error"),
                        counted(count_of(report, sim::Severity::warning), "warning"),
                        counted(report.instructions, "instruction"));
    return report.has_computed_jumps ? text + "  code that only a jump through registers reaches was not checked\n"
                                     : text;
}

}
