// Times each workload in the simulator beside its OpenCL twin in PoCL. docs/performance.md gives the method.

#include "bench/compute/pocl.hpp"
#include "bench/geometric_mean.hpp"
#include "bench/program.hpp"
#include "bench/stopwatch.hpp"
#include "driver/job/load.hpp"
#include "driver/launch/dispatch.hpp"
#include "driver/run/expectations.hpp"
#include "driver/timing/chips.hpp"
#include "simulator/timing/timer.hpp"

#include <CLI/CLI.hpp>

#include <cmath>
#include <filesystem>
#include <print>

namespace lanewise::bench {
namespace {

constexpr int fewest_rounds = 3;

// Jobs of one name, each in a folder of its own beside an opencl.yaml for PoCL.
struct Suite {
    std::string name;
    std::string folder;
    std::string job;
    std::string title;
};

struct Settings {
    std::vector<std::string> names;
    std::vector<std::string> suites{"glsl", "llvm", "kernels-glsl", "kernels-llvm"};
    std::vector<std::string> modes{"unchecked", "checked", "timed"};
    std::vector<std::string> targets{"tahiti", "cypress"};
    std::string folder = LANEWISE_SOURCE_DIR "/samples/workloads";
    std::string path;
    double seconds = 0.5;
    unsigned threads = 1;
};

// The best times, in seconds.
struct Measurement {
    double native = INFINITY;
    double unchecked = INFINITY;
    double checked = INFINITY;
    double timed = INFINITY;
    uint64_t instructions = 0;
};

sim::Options simulator_options(const Settings& settings) {
    sim::Options options{.threads = settings.threads};
    for (const sim::VectorPath path : {sim::VectorPath::portable, sim::VectorPath::avx2, sim::VectorPath::avx512}) {
        if (name_of(path) == settings.path)
            options.vector_path = path;
    }
    return options;
}

class Workload {
public:
    Workload(driver::PreparedJob job, const std::string& opencl_job, const Pocl& pocl, const Settings& settings)
        : job_(std::move(job)), native_(pocl, opencl_job, job_), options_(simulator_options(settings)),
          chip_(driver::chip_for(job_.target)), modes_(settings.modes) {}

    // They all take turns, so that a busy spell on the machine hits them alike. The first round warms them up.
    Measurement measure(double seconds) {
        run_round(true);
        best_ = {};
        const Stopwatch stopwatch;
        for (int round = 0; round < fewest_rounds || stopwatch.seconds() < seconds; ++round)
            run_round(round == 0);
        return best_;
    }

private:
    void run_round(bool verifies) {
        const auto run = [&](double& best, std::string_view who, auto timed_run) {
            memory_ = job_.memory;
            best = std::min(best, timed_run());
            for (const driver::Failure& failure :
                 verifies ? check_expectations(job_.expectations, job_, memory_) : std::vector<driver::Failure>{})
                throw InputError(failure.where, "{} gave wrong results: {}", who, failure.message);
        };
        run(best_.native, "PoCL", [&] { return native_.run(memory_); });
        const sim::Memory native = verifies && job_.expectations.empty() ? memory_ : sim::Memory{};
        const auto run_mode = [&](std::string_view mode, double& best, sim::CheckLevel check, bool is_timed) {
            if (!std::ranges::contains(modes_, mode))
                return;
            run(best, std::format("the {} simulator", mode), [&] { return simulate(check, is_timed); });
            if (verifies && job_.expectations.empty())
                check_same_as(native);
        };
        run_mode("unchecked", best_.unchecked, sim::CheckLevel::none, false);
        run_mode("checked", best_.checked, sim::CheckLevel::standard, false);
        run_mode("timed", best_.timed, sim::CheckLevel::none, true);
    }

    // For a job that expects nothing by itself.
    void check_same_as(const sim::Memory& native) const {
        for (const driver::Buffer& buffer : job_.buffers) {
            if (memory_.view(buffer.address) != native.view(buffer.address))
                throw InputError({job_.job.path}, "the simulator and PoCL leave different bytes in '{}'", buffer.name);
        }
    }

    double simulate(sim::CheckLevel check, bool is_timed) {
        options_.check = check;
        best_.instructions = 0;
        const Stopwatch stopwatch;
        const auto timer = is_timed ? std::make_unique<sim::timing::Timer>(chip_) : nullptr;
        options_.timer = timer.get();
        for (const driver::PreparedStep& step : job_.steps) {
            const driver::Dispatch& dispatch = *dispatch_of(step);
            const sim::Result result = sim::simulate(*dispatch.program, dispatch.launch, memory_, options_);
            best_.instructions += result.statistics.instructions;
            for (const sim::Finding& finding : result.findings) {
                if (finding.severity == sim::Severity::error)
                    throw InputError(step.where, "{}", finding.message);
            }
        }
        return stopwatch.busy_seconds();
    }

    const driver::PreparedJob job_;
    NativeKernel native_;
    sim::Options options_;
    const sim::timing::Chip chip_;
    const std::vector<std::string> modes_;
    sim::Memory memory_;
    Measurement best_;
};

std::vector<std::string> chosen_workloads(const Suite& suite, const Settings& settings) {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(suite.folder)) {
        const std::string name = entry.path().filename();
        if (exists(entry.path() / suite.job) && is_chosen(name, settings.names))
            names.push_back(name);
    }
    std::ranges::sort(names);
    return names;
}

// Nothing if the job does not run or gives wrong results, which it then says.
std::optional<Measurement> measure(const std::string& folder, const Suite& suite, const Target& target,
                                   const Pocl& pocl, const Settings& settings) {
    try {
        driver::Job job = driver::load_job(folder + "/" + suite.job);
        if (job.target.value_or(target).generation != target.generation)
            throw InputError({}, "it is only for {}", job.target->name);
        return Workload(prepare(std::move(job), {.target = target}), folder + "/opencl.yaml", pocl, settings)
            .measure(settings.seconds);
    } catch (const InputError& error) {
        std::print("not measured: {}\n", error.what());
        return std::nullopt;
    }
}

void print_table(const Suite& suite, const Target& target, const Pocl& pocl, const Settings& settings) {
    const std::vector<std::string> names = chosen_workloads(suite, settings);
    if (names.empty())
        return;
    std::print("\n{} on {}\n{:<15}{:>13}{:>10}{:>14}{:>9}{:>11}{:>12}{:>10}{:>10}{:>9}\n", suite.title, target.name, "",
               "instructions", "PoCL ms", "unchecked ms", "/ PoCL", "M instr/s", "checked ms", "/ unch.", "timed ms",
               "/ PoCL");
    GeometricMean unchecked, checked, timed;
    for (const std::string& name : names) {
        std::print("{:<15}", name);
        std::fflush(stdout);
        const std::optional<Measurement> best = measure(suite.folder + "/" + name, suite, target, pocl, settings);
        if (!best)
            continue;
        std::print("{:>13}{:>10.3f}{:>14.3f}{:>9.2f}{:>11.0f}{:>12.3f}{:>10.2f}{:>10.3f}{:>9.2f}\n", best->instructions,
                   best->native * 1e3, best->unchecked * 1e3, unchecked.add(best->unchecked, best->native),
                   double(best->instructions) / best->unchecked / 1e6, best->checked * 1e3,
                   checked.add(best->checked, best->unchecked), best->timed * 1e3,
                   timed.add(best->timed, best->native));
    }
    std::print("{:<52}{:>9.2f}{:>33.2f}{:>19.2f}\n", std::format("geometric mean of {}", unchecked.count()),
               unchecked.value(), checked.value(), timed.value());
}

void run_bench(const Settings& settings) {
    const Suite suites[] = {{"glsl", settings.folder, "glsl.yaml", "The workloads, from our compiler,"},
                            {"llvm", settings.folder, "opencl.yaml", "The workloads, from LLVM,"},
                            {"kernels-glsl", LANEWISE_SOURCE_DIR "/bench/compute/kernels", "glsl.yaml",
                             "Other kinds of kernel, from our compiler,"},
                            {"kernels-llvm", LANEWISE_SOURCE_DIR "/bench/compute/kernels", "opencl.yaml",
                             "Other kinds of kernel, from LLVM,"}};
    if (std::ranges::all_of(suites, [&](const Suite& suite) { return chosen_workloads(suite, settings).empty(); }))
        throw InputError({}, "no workload has such a name");
    const Pocl pocl;
    std::print("The {} path with {} thread(s), beside {} with one\n",
               name_of(chosen_vector_path(simulator_options(settings))), settings.threads, pocl.description());
    for (const Suite& suite : suites) {
        for (const std::string& target : settings.targets) {
            if (std::ranges::contains(settings.suites, suite.name))
                print_table(suite, find_target(target), pocl, settings);
        }
    }
}

}
}

int main(int argc, char** argv) {
    lanewise::bench::Settings settings;
    CLI::App app("Times the simulator beside PoCL", "./dev bench");
    app.add_option("names", settings.names, "Only the workloads whose names contain one of these");
    app.add_option("--target", settings.targets, "The chips to simulate")
        ->allow_extra_args(false)
        ->capture_default_str();
    app.add_option("--suite", settings.suites, "The tables to make")
        ->allow_extra_args(false)
        ->check(CLI::IsMember(std::vector(settings.suites)));
    app.add_option("--only", settings.modes, "The ways to simulate, for a profiler to see one at a time")
        ->allow_extra_args(false)
        ->check(CLI::IsMember(std::vector(settings.modes)));
    app.add_option("--workloads", settings.folder, "A folder of folders, each with a glsl.yaml and an opencl.yaml")
        ->check(CLI::ExistingDirectory);
    app.add_option("--vector-path", settings.path, "The host instructions to use")
        ->check(CLI::IsMember({"portable", "avx2", "avx512"}));
    app.add_option("--threads", settings.threads, "The simulator's threads")
        ->check(CLI::PositiveNumber)
        ->capture_default_str();
    app.add_option("--seconds", settings.seconds, "How long to repeat each workload")->capture_default_str();
    CLI11_PARSE(app, argc, argv);
    return lanewise::bench::exit_status_of([&] { run_bench(settings); });
}
