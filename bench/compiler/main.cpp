// Sets our compiler beside LLVM and ACO. docs/performance.md gives the method.
#include "bench/compiler/aco.hpp"
#include "bench/compiler/long_shaders.hpp"
#include "bench/geometric_mean.hpp"
#include "bench/program.hpp"
#include "bench/stopwatch.hpp"
#include "driver/job/load.hpp"
#include "driver/run/run.hpp"
#include "support/error.hpp"

#include <cmath>
#include <filesystem>
#include <format>
#include <print>
#include <set>

namespace lanewise::bench {
namespace {

using std::filesystem::path;

constexpr int rounds = 7;
constexpr std::array folders{"samples/workloads", "bench/compute/kernels"};
constexpr std::array targets{"tahiti", "cypress"};

std::set<path> twins_in(const char* folder) {
    std::set<path> twins;
    for (const auto& entry : std::filesystem::directory_iterator(path(LANEWISE_SOURCE_DIR) / folder))
        if (exists(entry.path() / "glsl.yaml"))
            twins.insert(entry.path());
    return twins;
}

struct TimedRun {
    double cycles;
    std::map<std::string, std::string> buffers;
};

// Nothing if the job is for another machine, or does not pass.
std::optional<TimedRun> time_job(const path& file, const Target& target, const compiler::Options& options = {}) {
    driver::Job job = driver::load_job(file);
    if (job.target.value_or(target).generation != target.generation)
        return std::nullopt;
    const driver::PreparedJob prepared = prepare(std::move(job), {.target = target, .compiler = options});
    sim::Memory memory = prepared.memory;
    const driver::Report report = run(prepared, memory, {.timing = {.is_on = true}});
    if (report.status != driver::Status::pass)
        return std::nullopt;
    TimedRun timed{std::ranges::find(report.figures, "cycles", &driver::Figure::name)->value};
    for (const driver::Buffer& buffer : prepared.buffers)
        if (report.expectations == 0)
            timed.buffers[buffer.name] = memory.view(buffer.address);
    return timed;
}

void compare_cycles(const char* folder, const Target& target) {
    std::print("\nSimulated cycles of {} on {}\n{:<12}{:>10}{:>10}{:>8}\n", folder, target.name, "", "ours", "LLVM",
               "ratio");
    GeometricMean mean;
    for (const path& twin : twins_in(folder)) {
        const auto ours = time_job(twin / "glsl.yaml", target), theirs = time_job(twin / "opencl.yaml", target);
        std::print("{:<12}", twin.filename().string());
        if (ours && theirs && ours->buffers == theirs->buffers)
            std::print("{:>10}{:>10}{:>8.2f}\n", ours->cycles, theirs->cycles, mean.add(ours->cycles, theirs->cycles));
        else
            std::print("{}\n", !theirs ? "LLVM has no right code for it" : "OUR RESULT IS WRONG");
    }
    std::print("{:<32}{:>8.2f}\n", "geometric mean", mean.value());
}

// Pixel shaders have no twin in OpenCL.
void compare_pictures(const Target& target) {
    std::print("\nSimulated cycles of samples/pictures on {}\n{:<12}{:>10}{:>10}{:>8}\n", target.name, "", "optimised",
               "-O0", "ratio");
    const std::filesystem::directory_iterator files(LANEWISE_SOURCE_DIR "/samples/pictures");
    for (const path& file : std::set<path>(begin(files), end(files))) {
        if (file.extension() != ".yaml")
            continue;
        const double optimised = time_job(file, target).value().cycles,
                     plain = time_job(file, target, {.optimise = false}).value().cycles;
        std::print("{:<12}{:>10}{:>10}{:>8.2f}\n", file.stem().string(), optimised, plain, optimised / plain);
    }
}

struct TimedCompilation {
    compiler::Compiled compiled;
    double seconds = INFINITY;

    void repeat(const compiler::SpirvModule& module, const Target& target) {
        const Stopwatch stopwatch;
        compiled = compile(module, {}, {.target = target});
        seconds = std::min(seconds, stopwatch.busy_seconds());
    }
    double operator[](std::string_view key) const {
        return std::ranges::find(compiled.statistics, key, &compiler::Statistic::key)->value;
    }
};

void compare_with_aco(const char* folder, const Aco& aco) {
    std::print("\nOurs and ACO's, for {} on tahiti\n{:<12}{:>14}{:>10}{:>10}{:>16}{:>8}\n", folder, "", "instructions",
               "VGPRs", "SGPRs", "milliseconds", "ratio");
    GeometricMean mean;
    for (const path& twin : twins_in(folder)) {
        const compiler::SpirvModule module = compiler::load_spirv(twin / (twin.filename() += ".comp"), {});
        TimedCompilation ours;
        Aco::Result theirs{INFINITY};
        // Each has several runs in a row, so that both are timed with warm caches.
        for (int turn = 0; turn < 3; ++turn) {
            for (int round = 0; round < rounds; ++round)
                ours.repeat(module, default_target());
            for (int round = 0; round < rounds; ++round) {
                const Aco::Result again = aco.compile(module.words, ours.compiled.program.interface.value());
                theirs = again.seconds < theirs.seconds ? again : theirs;
            }
        }
        std::print("{:<12}{:>8}{:>6}{:>6}{:>4}{:>6}{:>4}{:>9.3f}{:>7.3f}{:>8.2f}\n", twin.filename().string(),
                   ours["instructions"], theirs.statistics.at("Instructions"), ours["vgprs"],
                   theirs.statistics.at("VGPRs"), ours["sgprs"], theirs.statistics.at("SGPRs"), ours.seconds * 1e3,
                   theirs.seconds * 1e3, mean.add(ours.seconds, theirs.seconds));
    }
    std::print("{:<62}{:>8.2f}\n", "geometric mean", mean.value());
}

void measure_growth(const Target& target) {
    std::print("\nMilliseconds to compile for {}, by instructions\n{:<12}{:>9}{:>9}{:>9}{:>16}\n", target.name, "",
               "1,000", "10,000", "100,000", "worst growth");
    for (const LongShader& shader : long_shaders()) {
        const auto time = [&](unsigned statements, int repeats) {
            const compiler::GlslSource source{"long.comp", shader.source(statements)};
            const compiler::SpirvModule module = compiler::compile_glsl({&source, 1}, Stage::compute, {});
            TimedCompilation timed;
            for (int round = 0; round < repeats; ++round)
                timed.repeat(module, target);
            return timed;
        };
        const auto statements = unsigned(std::ceil(1000 * 100 / time(100, 1)["instructions"]));
        const double first = time(statements, rounds).seconds, second = time(10 * statements, 3).seconds,
                     third = time(100 * statements, 2).seconds;
        std::print("{:<12}{:>9.1f}{:>9.1f}{:>9.1f}{:>16.1f}\n", shader.name, first * 1e3, second * 1e3, third * 1e3,
                   std::max(second / first, third / second));
    }
}

void print_tables(std::string_view only) {
    const auto wants = [&](std::string_view name) { return only.empty() || only == name; };
    if (!wants("cycles") && !wants("aco") && !wants("growth"))
        throw InputError({}, "the tables are 'cycles', 'aco' and 'growth'");
    for (const char* target : targets) {
        if (!wants("cycles"))
            break;
        for (const char* folder : folders)
            compare_cycles(folder, find_target(target));
        compare_pictures(find_target(target));
    }
    if (wants("aco"))
        for (const Aco aco; const char* folder : folders)
            compare_with_aco(folder, aco);
    for (const char* target : targets)
        if (wants("growth"))
            measure_growth(find_target(target));
}

}
}

int main(int argc, char** argv) {
    using namespace lanewise::bench;
    return exit_status_of([&] { print_tables(argc > 1 ? argv[1] : ""); });
}
