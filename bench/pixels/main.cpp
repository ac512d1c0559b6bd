// Times frames of 1920 by 1080 pixels in the simulator beside llvmpipe. docs/performance.md gives the method.

#include "bench/geometric_mean.hpp"
#include "bench/llvmpipe/llvmpipe.hpp"
#include "bench/program.hpp"
#include "bench/stopwatch.hpp"

#include <CLI/CLI.hpp>

#include <cmath>
#include <filesystem>
#include <print>

namespace lanewise::bench {
namespace {

namespace fs = std::filesystem;

constexpr int fewest_rounds = 3;
constexpr double tolerance = 0.04;

struct Settings {
    std::vector<std::string> names;
    std::vector<std::string> targets{"tahiti", "cypress"};
    std::string folder = LANEWISE_SOURCE_DIR "/bench/pixels/frames";
    double seconds = 1;
};

// One way to simulate a frame.
struct Setup {
    Target target;
    sim::CheckLevel check;
    sim::VectorPath path;
};

// The two widest that the host has, the wider first.
std::vector<sim::VectorPath> vector_paths() {
    const std::vector<sim::VectorPath> paths = sim::supported_vector_paths();
    return {paths.rbegin(), paths.rend() - (paths.size() > 1 ? 1 : 0)};
}

std::vector<Setup> setups_for(const Settings& settings) {
    std::vector<Setup> setups;
    for (const sim::CheckLevel check : {sim::CheckLevel::none, sim::CheckLevel::standard}) {
        for (const std::string& target : settings.targets) {
            for (const sim::VectorPath path : vector_paths())
                setups.push_back({find_target(target), check, path});
        }
    }
    return setups;
}

double time_simulator(driver::PreparedJob& job, const Setup& setup) {
    const Stopwatch stopwatch;
    for (const driver::PreparedStep& step : job.steps) {
        const sim::Options options{.check = setup.check, .threads = 1, .vector_path = setup.path};
        for (const sim::Result& result : step.command->run(job.memory, options).results) {
            for (const sim::Finding& finding : result.findings)
                throw InputError(step.where, "{}", finding.message);
        }
    }
    return stopwatch.busy_seconds();
}

double time_llvmpipe(Llvmpipe& llvmpipe) {
    const Stopwatch stopwatch;
    llvmpipe.draw();
    return stopwatch.busy_seconds();
}

struct Measurement {
    double seconds = INFINITY; // llvmpipe's
    std::vector<double> ratios;
    std::string peer;
};

// The first round is not timed: llvmpipe makes its code in it, and the pictures are compared.
Measurement measure(const std::string& path, const std::vector<Setup>& setups, double seconds) {
    const driver::PreparedJob reference = driver::prepare_file(path);
    Llvmpipe llvmpipe(reference, Llvmpipe::Filtering::its_own);
    llvmpipe.draw();
    const sim::Memory theirs = llvmpipe.read_back();
    std::map<std::string_view, driver::PreparedJob> jobs;
    for (const Setup& setup : setups) {
        driver::PreparedJob& job = jobs[setup.target.name] = driver::prepare_file(path, {.target = setup.target});
        time_simulator(job, setup);
        for (const driver::Failure& failure : compare_images(job, job.memory, theirs, tolerance))
            throw InputError({path}, "llvmpipe and {} disagree: {}", setup.target.name, failure.message);
    }
    Measurement best{.ratios = std::vector<double>(setups.size(), INFINITY), .peer = llvmpipe.description()};
    const Stopwatch stopwatch;
    for (int round = 0; round < fewest_rounds || stopwatch.seconds() < seconds; ++round) {
        for (size_t n = 0; n < setups.size(); ++n) {
            if (n % 4 == 0)
                best.seconds = std::min(best.seconds, time_llvmpipe(llvmpipe));
            best.ratios[n] = std::min(best.ratios[n], time_simulator(jobs.at(setups[n].target.name), setups[n]));
        }
    }
    for (double& ratio : best.ratios)
        ratio /= best.seconds;
    return best;
}

std::vector<fs::path> chosen_frames(const Settings& settings) {
    std::vector<fs::path> paths;
    for (const auto& entry : fs::directory_iterator(settings.folder)) {
        if (entry.path().extension() == ".yaml" && is_chosen(entry.path().stem().string(), settings.names))
            paths.push_back(entry.path());
    }
    if (paths.empty())
        throw InputError({}, "no frame has such a name");
    std::ranges::sort(paths);
    return paths;
}

// A narrower vector path shares the cell of the widest, in brackets.
void print_row(std::string_view start, const std::vector<Setup>& setups, const std::vector<double>& ratios) {
    std::print("{}", start);
    for (size_t n = 0; n < setups.size(); ++n)
        std::print("{}", format_dynamic(setups[n].path == setups[0].path ? " | {:.2f}" : " ({:.2f})", ratios[n]));
    std::print(" |\n");
    std::fflush(stdout);
}

void print_header(const std::vector<Setup>& setups) {
    std::string titles = "| | llvmpipe, ms |", rule = "|---|---|";
    for (const Setup& setup : setups) {
        if (setup.path != setups[0].path)
            continue;
        titles += std::format(" {}{} |", setup.target.name, setup.check == sim::CheckLevel::none ? "" : ", checked");
        rule += "---|";
    }
    std::print("\n{}\n{}\n", titles, rule);
}

void run_bench(const Settings& settings) {
    const std::vector<fs::path> frames = chosen_frames(settings);
    const std::vector<Setup> setups = setups_for(settings);
    print_header(setups);
    std::vector<GeometricMean> means(setups.size());
    std::string peer;
    for (const fs::path& frame : frames) {
        const Measurement best = measure(frame, setups, settings.seconds);
        print_row(std::format("| `{}` | {:.1f}", frame.stem().string(), best.seconds * 1e3), setups, best.ratios);
        for (size_t n = 0; n < means.size(); ++n)
            means[n].add(best.ratios[n]);
        peer = best.peer;
    }
    std::vector<double> values(means.size());
    std::ranges::transform(means, values.begin(), &GeometricMean::value);
    print_row("| **Geometric mean** |", setups, values);
    const std::vector<sim::VectorPath> paths = vector_paths();
    std::print("\nThe simulator's time on the {} path{}, over that of {}. Each has one thread.\n", name_of(paths[0]),
               paths.size() > 1 ? std::format(" ({} in brackets)", name_of(paths[1])) : "", peer);
}

}
}

int main(int argc, char** argv) {
    lanewise::bench::Settings settings;
    CLI::App app("Times the simulator's draws beside llvmpipe's", "./dev bench pixels");
    app.add_option("names", settings.names, "Only the frames whose names contain one of these");
    app.add_option("--target", settings.targets, "The chips to simulate")
        ->allow_extra_args(false)
        ->capture_default_str();
    app.add_option("--frames", settings.folder, "A folder of jobs that draw as OpenGL does")
        ->check(CLI::ExistingDirectory);
    app.add_option("--seconds", settings.seconds, "How long to repeat each frame")->capture_default_str();
    CLI11_PARSE(app, argc, argv);
    return lanewise::bench::exit_status_of([&] { run_bench(settings); });
}
