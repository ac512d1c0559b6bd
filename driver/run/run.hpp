#pragma once

#include "driver/run/coverage.hpp"
#include "driver/run/expectations.hpp"
#include "driver/run/statistics.hpp"
#include "driver/run/views.hpp"

namespace lanewise::driver {

struct TimingReport;

// A job that bounds a figure of timing, or has a `machine`, is timed whatever these say.
struct TimingOptions {
    bool is_on = false;
    bool profiles = false;
    bool traces = false;
    std::vector<Node> chip_changes; // after the job's own; see chip_for()
};

struct RunOptions {
    sim::Options simulator;
    bool warnings_are_errors = false;
    std::vector<std::string> show; // buffers and registers to show whole
    TimingOptions timing;
    bool lists_unexecuted = false;
    std::string debug_options; // those that make `lanewise debug` run the same code, each after a blank
    std::function<void(size_t step)> begins_step;
};

struct PlacedFinding {
    sim::Finding finding;
    size_t step = 0;
    size_t shader = 0; // among the step's
    Location where;
    Location cause; // if the finding has one
    bool is_expected = false;
    Stage stage = Stage::compute;
    std::string debug_command; // that opens at its moment
};

// `file` stands in for the source of code that has no lines.
PlacedFinding place(sim::Finding finding, const Program& program, const std::string& file);

enum class Status : uint8_t { pass, fail, cancelled };

struct Report {
    std::string path;
    Status status = Status::pass;
    Target target = default_target();
    size_t steps = 1;
    size_t expectations = 0; // how many were checked
    sim::Statistics statistics;
    std::vector<Figure> figures;
    std::shared_ptr<const TimingReport> timing; // if the run was timed, and finished
    Seconds seconds;
    std::vector<PlacedFinding> findings;
    size_t code_instructions = 0; // in all programs that ran to their end
    std::vector<Unexecuted> unexecuted;
    bool lists_unexecuted = false;
    std::vector<Failure> failures;
    std::vector<View> views; // what was asked for, or else the results of a job that does nothing else with them
    std::vector<std::string> saved;
};

// Simulates each step in turn, checks the expectations and saves the outputs. `memory` starts as the job's.
Report run(const PreparedJob& job, sim::Memory& memory, const RunOptions& options = {});

// Loads, prepares and runs a job or a bare shader, once.
Report run_file(const std::string& path, const PrepareOptions& preparing = {}, const RunOptions& running = {});

}
