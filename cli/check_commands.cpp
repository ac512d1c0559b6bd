// The commands that judge code by other means than a job's expectations.
#include "cli/json.hpp"
#include "cli/options.hpp"
#include "cli/terminal.hpp"
#include "driver/tools/code_check.hpp"
#include "driver/tools/comparison.hpp"
#include "driver/tools/diff/diff.hpp"
#include "driver/wording.hpp"

namespace lanewise::cli {

ExitStatus check_command(const Arguments& arguments) {
    const driver::CodeReport report =
        driver::check_file(arguments.file, prepare_options(arguments), run_options(arguments));
    print(arguments.json ? check_json(report) : format_report(report));
    return report.has_errors() ? ExitStatus::failed : ExitStatus::success;
}

ExitStatus diff_command(const Arguments& arguments) {
    driver::DiffOptions options{run_options(arguments).simulator};
    options.simulator.check = sim::CheckLevel::none;
    options.tolerance = arguments.tolerance.value_or(options.tolerance);
    const driver::DiffReport report = driver::diff_file(arguments.file, prepare_options(arguments), options);
    const std::string debug_command = std::format(
        "lanewise debug {}{} --diff", driver::quoted_for_shell(arguments.file), run_options(arguments).debug_options);
    print(arguments.json ? diff_json(report) : format_report(report, debug_command));
    return report.parting ? ExitStatus::failed : ExitStatus::success;
}

ExitStatus compare_command(const Arguments& arguments) {
    std::vector<Target> targets;
    for (const std::string& name : arguments.targets)
        targets.push_back(find_target(name));
    const std::vector<driver::ChipRun> runs =
        driver::compare_file(arguments.file, targets, prepare_options(arguments), run_options(arguments));
    print(arguments.json ? comparison_json(runs) : format_comparison(runs));
    ExitStatus status = ExitStatus::success;
    for (const driver::ChipRun& each : runs) {
        if (!each.report && !arguments.targets.empty())
            return ExitStatus::unusable_input;
        status = each.report && each.report->status != driver::Status::pass ? ExitStatus::failed : status;
    }
    return status;
}

}
