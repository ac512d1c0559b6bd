#include "driver/run/run.hpp"

#include "driver/launch/machine.hpp"
#include "driver/prepare/outputs.hpp"
#include "driver/run/moment.hpp"
#include "driver/timing/chips.hpp"
#include "driver/timing/timing_report.hpp"
#include "driver/wording.hpp"
#include "simulator/timing/timer.hpp"

#include <algorithm>

namespace lanewise::driver {
namespace {

constexpr size_t rows_in_preview = 4;

bool is_unexpected_error(const PlacedFinding& placed) {
    return placed.finding.severity == sim::Severity::error && !placed.is_expected;
}

void add_failures(std::vector<Failure>& failures, const std::vector<Failure>& more) { failures.append_range(more); }

// Null if the run is not timed.
std::unique_ptr<sim::timing::Timer> timer_for(const PreparedJob& job, const TimingOptions& options) {
    const auto needs_timing = [](const StatisticBound& bound) {
        return std::ranges::contains(timing_figure_names(), bound.name);
    };
    if (!options.is_on && job.job.machine.is_null() && std::ranges::none_of(job.job.bounds, needs_timing))
        return nullptr;

    return std::make_unique<sim::timing::Timer>(
        chip_for(job, options.chip_changes), sim::timing::Wanted{options.profiles || options.traces, options.traces});
}

class Run {
public:
    Run(const PreparedJob& job, sim::Memory& memory, const RunOptions& options)
        : job_(job), memory_(memory), options_(options), timer_(timer_for(job, options.timing)),
          report_{.path = job.job.path, .target = job.target, .steps = job.steps.size(), .seconds = job.seconds} {}

    Report run() {
        if (timer_ && !options_.simulator.log.choices.empty())
            throw InputError({job_.job.path}, "--log-wave cannot be used in a timed run");
        options_.simulator.timer = timer_.get();
        for (const std::string& name : options_.show)
            check_can_show(name);
        for (const StatisticBound& bound : job_.job.bounds)
            refuse_undeclared(bound, job_);
        for (size_t step = 0; step < job_.steps.size() && ending_ == sim::Ending::finished; ++step)
            simulate(step);
        report_.figures = figures_of(job_, report_.statistics);
        if (timer_ && ending_ == sim::Ending::finished) {
            report_.timing = std::make_shared<TimingReport>(report_timing(*timer_, job_, options_.timing.profiles));
            report_.figures.insert(report_.figures.end(), report_.timing->figures.begin(),
                                   report_.timing->figures.end());
        }
        if (ending_ == sim::Ending::cancelled) {
            report_.status = Status::cancelled;
            return std::move(report_);
        }
        check();
        if (ending_ == sim::Ending::finished) {
            report_.code_instructions = coverage_.instructions();
            report_.unexecuted = coverage_.unexecuted();
            report_.lists_unexecuted = options_.lists_unexecuted;
            show();
            save();
        }
        return std::move(report_);
    }

private:
    bool is_buffer(const std::string& name) const { return std::ranges::contains(job_.buffers, name, &Buffer::name); }

    bool has_only_wave() const { return !job_.steps.empty() && lanes_of_only_wave(job_.steps.back()); }

    void check_can_show(const std::string& name) const {
        if (is_buffer(name) || !machine_of(job_.target).find_registers(name))
            job_.buffer(name, {job_.job.path});
        else if (!has_only_wave())
            throw InputError({job_.job.path}, "a register can be shown only for a single wave");
    }

    void simulate(size_t step) {
        if (options_.begins_step)
            options_.begins_step(step);
        const auto& progress = options_.simulator.progress;
        if (progress && !progress(0, 1)) {
            ending_ = sim::Ending::cancelled;
            return;
        }
        Command::Outcome outcome = blaming(job_.steps[step].where, [&] {
            const Stopwatch simulating(report_.seconds.simulate);
            return job_.steps[step].command->run(memory_, options_.simulator);
        });
        registers_.reset();
        for (size_t shader = 0; shader < outcome.results.size(); ++shader) {
            sim::Result& result = outcome.results[shader];
            ending_ = std::max(ending_, result.ending);
            registers_ = std::move(result.registers);
            report_.statistics += result.statistics;
            coverage_.add(*program_of(step, shader), job_.job.steps[step].shaders[shader].path, result.coverage);
            for (sim::Finding& finding : result.findings)
                add_finding(std::move(finding), step, shader);
        }
        if (ending_ == sim::Ending::finished)
            check_step(step, std::move(outcome));
    }

    void check_step(size_t index, Command::Outcome outcome) {
        const PreparedStep& step = job_.steps[index];
        add_failures(outcome.failures, check_expectations(step.expectations, job_, memory_, registers_));
        report_.expectations += outcome.checks + step.expectations.size();
        if (!job_.job.steps[index].is_meant_to_fail)
            add_failures(report_.failures, outcome.failures);
        else if (outcome.failures.empty())
            report_.failures.push_back({step.where, "this step is meant to fail, but its expectations are met"});
    }

    const Program* program_of(size_t step, size_t shader) const {
        return job_.steps[step].command->programs()[shader].get();
    }

    // Steps that run the same code into the same fault have one cause between them.
    void add_finding(sim::Finding finding, size_t step, size_t shader) {
        const Program& program = *program_of(step, shader);
        for (PlacedFinding& earlier : report_.findings) {
            const sim::Finding& first = earlier.finding;
            if (earlier.step != step && first.rule == finding.rule && first.address == finding.address &&
                first.cause_address == finding.cause_address &&
                program_of(earlier.step, earlier.shader)->code == program.code) {
                earlier.finding.count += finding.count;
                return;
            }
        }
        if (options_.warnings_are_errors)
            finding.severity = sim::Severity::error;
        PlacedFinding placed = place(std::move(finding), program, job_.job.steps[step].shaders[shader].path);
        placed.step = step;
        placed.shader = shader;
        placed.debug_command = debug_command(placed);
        placed.is_expected = placed.finding.severity == sim::Severity::error &&
                             std::ranges::contains(job_.job.expected_findings, placed.finding.rule);
        report_.findings.push_back(std::move(placed));
    }

    std::string debug_command(const PlacedFinding& placed) const {
        const sim::Finding& finding = placed.finding;
        const bool is_ours = job_.job.steps[placed.step].shaders[placed.shader].kind == ShaderKind::source;
        return std::format(
            "lanewise debug {}{}{} --moment {}", quoted_for_shell(job_.job.path), options_.debug_options,
            is_ours ? " --optimised" : "",
            format_moment({placed.step, finding.workgroup, finding.wave, finding.step, placed.stage == Stage::vertex}));
    }

    void check() {
        const bool has_errors = std::ranges::any_of(report_.findings, is_unexpected_error);
        // What a stopped run leaves is bound to differ, and saying so would bury the cause.
        if (ending_ == sim::Ending::finished || !has_errors) {
            add_failures(report_.failures, check_expectations(job_.expectations, job_, memory_, registers_));
            for (const StatisticBound& bound : job_.job.bounds) {
                if (auto failure = check_bound(bound, report_.figures))
                    report_.failures.push_back(std::move(*failure));
            }
            for (const sim::Rule rule : job_.job.expected_findings)
                check_was_tripped(rule);
            report_.expectations +=
                job_.expectations.size() + job_.job.bounds.size() + job_.job.expected_findings.size();
        }
        report_.status = has_errors || !report_.failures.empty() ? Status::fail : Status::pass;
    }

    void check_was_tripped(sim::Rule rule) {
        const auto is_it = [&](const PlacedFinding& placed) {
            return placed.is_expected && placed.finding.rule == rule;
        };
        if (std::ranges::none_of(report_.findings, is_it))
            report_.failures.push_back({job_.job.expected_findings_where,
                                        std::format("no {} error was found, but one is expected", sim::name_of(rule))});
    }

    void show() {
        for (const std::string& name : options_.show)
            show(name, SIZE_MAX);
        if (!options_.show.empty() || report_.expectations > 0 || !job_.job.outputs.empty())
            return;
        for (const Buffer& buffer : job_.buffers) {
            if (buffer.written)
                show(buffer.name, rows_in_preview);
        }
        if (!job_.buffers.empty() || !has_only_wave())
            return;
        if (const Program& last = *dispatch_of(job_.steps.back())->program; !last.interface) {
            for (const std::string& name : machine_of(job_.target).registers_written_by(last))
                show(name, 1);
        }
    }

    void show(const std::string& name, size_t max_rows) {
        if (is_buffer(name))
            return report_.views.push_back(
                view_of(job_.buffer(name), memory_.view(job_.buffer(name).address), max_rows));
        const RegisterName registers = *machine_of(job_.target).find_registers(name);
        if (const auto bytes = registers_
                                   ? register_bytes(*registers_, registers, *lanes_of_only_wave(job_.steps.back()))
                                   : std::nullopt)
            report_.views.push_back(view_of_registers(name, registers, *bytes, max_rows));
    }

    void save() {
        for (const Output& output : job_.job.outputs) {
            save_output(output, job_, memory_);
            report_.saved.push_back(output.path);
        }
    }

    const PreparedJob& job_;
    sim::Memory& memory_;
    RunOptions options_;
    const std::unique_ptr<sim::timing::Timer> timer_;
    Report report_;
    sim::Ending ending_ = sim::Ending::finished;
    std::optional<sim::Registers> registers_;
    JobCoverage coverage_;
};

}

PlacedFinding place(sim::Finding finding, const Program& program, const std::string& file) {
    PlacedFinding placed{.finding = std::move(finding), .stage = program.header.stage};
    placed.where = location_in(program, placed.finding.address, file);
    if (placed.finding.cause_address)
        placed.cause = location_in(program, *placed.finding.cause_address, file);
    return placed;
}

Report run(const PreparedJob& job, sim::Memory& memory, const RunOptions& options) {
    return Run(job, memory, options).run();
}

Report run_file(const std::string& path, const PrepareOptions& preparing, const RunOptions& running) {
    PreparedJob job = prepare_file(path, preparing);
    return run(job, job.memory, running);
}

}
