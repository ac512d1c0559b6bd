#include "cli/json.hpp"
#include "cli/options.hpp"
#include "cli/terminal.hpp"
#include "cli/timing_json.hpp"
#include "driver/paths.hpp"
#include "driver/run/report.hpp"
#include "driver/timing/pixel_costs.hpp"
#include "driver/timing/timing_report.hpp"
#include "driver/wording.hpp"
#include "support/files.hpp"

#include <algorithm>
#include <cstdio>

namespace lanewise::cli {
namespace {

using namespace driver;

void check_timing_output(std::string_view option, const std::string& path, std::string_view ending,
                         const PreparedJob& job, const Arguments& arguments) {
    if (path.empty())
        return;
    refuse_overwriting(path, job.inputs, {});
    refuse_overwriting(path, {&arguments.machine, 1}, {});
    if (extension_of(path) != ending)
        throw InputError({path}, "{} takes the {} file to write", option, ending);
    for (const Output& output : job.job.outputs) {
        if (full_path(output.path) == full_path(path))
            throw InputError({path}, "{} would write over what '{}' is saved to", option, output.buffer);
    }
}

void check_timing_outputs(const PreparedJob& job, const Arguments& arguments) {
    check_timing_output("--trace", arguments.trace, ".json", job, arguments);
    check_timing_output("--pixel-costs", arguments.pixel_costs, ".png", job, arguments);
    const auto shades_pixels = [](const PreparedStep& step) {
        return std::ranges::contains(step.command->programs(), Stage::fragment,
                                     [](const auto& program) { return program->header.stage; });
    };
    if (!arguments.pixel_costs.empty() && std::ranges::none_of(job.steps, shades_pixels))
        throw InputError({job.job.path}, "--pixel-costs needs a draw with a fragment shader");
}

void save_timing_outputs(Report& report, const Arguments& arguments) {
    if (!arguments.trace.empty()) {
        write_file(report.saved.emplace_back(arguments.trace), trace_json(*report.timing));
        if (report.timing->spans.size() == sim::timing::most_spans)
            report_error({arguments.trace}, "warning",
                         std::format("the trace ends early, after {}", counted(sim::timing::most_spans, "event")),
                         false);
    }
    if (!arguments.pixel_costs.empty())
        save_pixel_costs(report.saved.emplace_back(arguments.pixel_costs), report.timing->pixel_costs);
}

}

ExitStatus run_command(const Arguments& arguments) {
    RunOptions running = run_options(arguments);
    PreparedJob job = prepare_file(arguments.file, prepare_options(arguments));
    check_timing_outputs(job, arguments);
    ProgressBar progress(!arguments.json, job.steps.size());
    running.begins_step = [&](size_t step) { progress.begin_step(step); };
    running.simulator.progress = [&](uint64_t done, uint64_t total) {
        progress.update(done, total);
        return !was_interrupted();
    };
    bool has_logged = false;
    running.simulator.log.print = [&](std::string_view text) {
        progress.clear();
        has_logged = std::fwrite(text.data(), 1, text.size(), arguments.json ? stderr : stdout) != 0;
    };
    catch_interrupts();
    Report report = run(job, job.memory, running);
    progress.clear();
    if (report.timing)
        save_timing_outputs(report, arguments);
    if (!arguments.logged_waves.empty() && !has_logged)
        report_error({arguments.file}, "warning", "no wave that --log-wave names has run", false);
    print(arguments.json ? run_json(report) : format_report(report));
    return report.status == Status::pass   ? ExitStatus::success
           : report.status == Status::fail ? ExitStatus::failed
                                           : ExitStatus::interrupted;
}

}
