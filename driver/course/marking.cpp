#include "driver/course/marking.hpp"

#include "driver/job/load.hpp"
#include "driver/paths.hpp"
#include "driver/run/report.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <set>

namespace lanewise::course {
namespace {

using driver::extension_of;
using driver::name_in_folder;

std::set<std::string> shaders_of(const driver::Job& job) {
    std::set<std::string> paths;
    for (const driver::Step& step : job.steps) {
        for (const driver::ShaderSpec& shader : step.shaders)
            paths.insert(shader.path);
    }
    return paths;
}

// Null if none of `files` is meant for it.
const std::string* stand_in_for(const std::string& shader, std::span<const std::string> files, const driver::Job& job) {
    const auto is_namesake = [&](const std::string& file) {
        return lower_case(name_in_folder(file)) == lower_case(name_in_folder(shader));
    };
    const auto is_alike = [&](const std::string& file) { return extension_of(file) == extension_of(shader); };
    if (std::ranges::count_if(files, is_namesake) == 1)
        return &*std::ranges::find_if(files, is_namesake);
    if (std::ranges::count_if(shaders_of(job), is_alike) > 1 || std::ranges::none_of(files, is_alike))
        return nullptr;
    if (std::ranges::count_if(files, is_alike) > 1)
        throw InputError({}, "several files could be meant for {}", name_in_folder(shader));
    return &*std::ranges::find_if(files, is_alike);
}

// Returns whether any stands in.
bool substitute(driver::Job& job, std::span<const std::string> files) {
    const std::map<std::string, std::string> chosen = stand_ins(job, files);
    for (driver::Step& step : job.steps) {
        for (driver::ShaderSpec& shader : step.shaders) {
            if (const auto file = chosen.find(shader.path); file != chosen.end()) {
                // What the job's own shader includes from beside it, its stand-in may include too.
                shader.frontend.include_folders.push_back(driver::path_beside(shader.path, "."));
                shader.path = file->second;
            }
        }
    }
    return !chosen.empty();
}

void demote(Mark& mark, Verdict verdict, const std::string& reason) {
    if (verdict > mark.verdict) {
        mark.verdict = verdict;
        mark.reason = reason;
    }
}

void judge(Mark& mark, std::span<Mark::Figure> figures, const driver::Report& report) {
    for (Mark::Figure& figure : figures) {
        const auto found = std::ranges::find(report.figures, figure.bound.name, &driver::Figure::name);
        figure.value = found == report.figures.end() ? std::nullopt : std::optional(found->value);
        figure.is_met = !driver::check_bound(figure.bound, report.figures);
    }
    for (const driver::PlacedFinding& placed : report.findings) {
        if (placed.finding.severity == sim::Severity::error && !placed.is_expected)
            demote(mark, Verdict::wrong, std::format("{}: {}", name_of(placed.finding.rule), placed.finding.message));
    }
    for (const driver::Failure& failure : report.failures) {
        const bool is_of_bound = std::ranges::any_of(figures, [&](const Mark::Figure& figure) {
            return figure.bound.where.line == failure.where.line && figure.bound.where.column == failure.where.column;
        });
        demote(mark, is_of_bound ? Verdict::too_costly : Verdict::wrong, failure.message);
    }
    if (report.status == driver::Status::cancelled)
        demote(mark, Verdict::error, "the run was stopped");
    mark.problems += format_problems(report);
}

void add_figures(Mark& mark, const driver::Job& job, bool names_job) {
    const std::string file = name_in_folder(job.path);
    const std::string prefix = names_job ? file.substr(0, file.rfind('.')) + "." : "";
    for (const driver::StatisticBound& bound : job.bounds)
        mark.figures.push_back({prefix + bound.name, bound});
}

bool is_among(const std::string& file, std::span<const std::string> files) {
    return std::ranges::any_of(files, [&](const std::string& other) { return driver::same_file(file, other); });
}

void note_files(Mark& mark, const driver::PreparedJob& job) {
    std::ranges::copy(job.inputs, std::back_inserter(mark.inputs));
    const std::set<std::string> shaders = shaders_of(job.job);
    for (const driver::PreparedStep& step : job.steps) {
        for (const auto& program : step.command->programs())
            std::ranges::copy_if(program->debug.files, std::back_inserter(mark.includes),
                                 [&](const std::string& file) { return !shaders.contains(file); });
    }
}

// Or else a submission could include a classmate's work, or the teacher's solution.
void refuse_borrowed_files(Submission& submission, const Mark& own) {
    for (const std::string& file : submission.mark.includes) {
        if (driver::is_file(file) && !is_among(file, submission.files) && !is_among(file, own.includes))
            demote(submission.mark, Verdict::error, std::format("it includes '{}', which is not its own", file));
    }
}

// The marks of an earlier time, and what archives from a Mac bring.
bool is_clutter(const std::string& entry) {
    return extension_of(entry) == ".csv" || name_in_folder(entry) == "__MACOSX";
}

std::string with_line(const InputError& error) {
    const Location& where = error.where();
    return where.line == 0 ? error.what()
                           : std::format("{}:{}: {}", name_in_folder(where.file), where.line, error.what());
}

std::string names_of(const std::set<std::string>& paths) {
    std::vector<std::string> names;
    std::ranges::transform(paths, std::back_inserter(names), name_in_folder);
    return join(names, " or ");
}

}

std::string_view name_of(Verdict verdict) {
    return std::array{"pass", "costly", "wrong", "error", "missing"}[size_t(verdict)];
}

std::map<std::string, std::string> stand_ins(const driver::Job& job, std::span<const std::string> files) {
    std::map<std::string, std::string> chosen;
    for (const std::string& shader : shaders_of(job)) {
        if (const std::string* file = stand_in_for(shader, files, job))
            chosen[shader] = *file;
    }
    return chosen;
}

Mark mark(std::span<const std::string> jobs, std::span<const std::string> shaders,
          const driver::PrepareOptions& preparing, const driver::RunOptions& running) {
    Mark result;
    for (const std::string& path : jobs) {
        driver::Job job = driver::load_job(path, preparing.target);
        job.outputs.clear();
        add_figures(result, job, jobs.size() > 1);
        const std::span<Mark::Figure> figures = std::span(result.figures).last(job.bounds.size());
        try {
            if (!shaders.empty() && !substitute(job, shaders)) {
                demote(result, Verdict::missing, std::format("there is no file for {}", names_of(shaders_of(job))));
                continue;
            }
            driver::PreparedJob prepared = prepare(std::move(job), preparing);
            note_files(result, prepared);
            judge(result, figures, run(prepared, prepared.memory, running));
        } catch (const InputError& error) {
            demote(result, Verdict::error, with_line(error));
            result.problems += render(error);
        }
    }
    return result;
}

std::vector<Submission> mark_folder(std::span<const std::string> jobs, const std::string& folder,
                                    const driver::PrepareOptions& preparing, const driver::RunOptions& running) {
    const Mark own = mark(jobs, {}, preparing, running);
    std::vector<Submission> submissions;
    for (const std::string& entry : driver::entries_of(folder)) {
        // Students may hand in beside the job.
        if (is_among(entry, jobs) || is_among(entry, own.inputs) || is_clutter(entry))
            continue;
        Submission& added = submissions.emplace_back(Submission{
            name_in_folder(entry), driver::is_folder(entry) ? driver::files_below(entry) : std::vector{entry}});
        added.mark = {.verdict = Verdict::missing, .reason = "the folder is empty"};
        for (const Mark::Figure& figure : own.figures)
            added.mark.figures.push_back({figure.name, figure.bound});
    }
    if (submissions.empty())
        throw InputError({folder}, "there is nothing to mark in this folder");
    std::vector<driver::Test> tests;
    for (Submission& each : submissions) {
        tests.push_back({.path = each.name, .run = [&](const driver::RunOptions& share, driver::TestResult& result) {
                             if (!each.files.empty())
                                 each.mark = mark(jobs, each.files, preparing, share);
                             refuse_borrowed_files(each, own);
                             result.status = driver::TestResult::Status::pass;
                         }});
    }
    const std::vector<driver::TestResult> results = run_tests(tests, preparing, running, [](const auto&) {});
    for (size_t index = 0; index < results.size(); ++index) {
        if (results[index].status != driver::TestResult::Status::pass)
            submissions[index].mark = {Verdict::error, submissions[index].mark.figures, "it could not be run",
                                       results[index].message};
    }
    return submissions;
}

}
