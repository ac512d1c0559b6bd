// Times `lanewise run` as a user would start it, and watches its memory. docs/performance.md gives the method.

#include "bench/program.hpp"
#include "bench/stopwatch.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>
#include <sys/resource.h>

#include <cmath>
#include <filesystem>
#include <print>

namespace lanewise::bench {
namespace {

namespace fs = std::filesystem;

using Command = std::vector<std::string>;

const std::string sources = LANEWISE_SOURCE_DIR;
const std::string shaders = sources + "/bench/command_line/shaders";
const std::string frames = sources + "/bench/pixels/frames";

struct Measurement {
    double seconds = INFINITY;
    double busy_seconds = INFINITY; // without the time that other programs took from one thread
    double simulating = INFINITY;   // as `lanewise` itself says
    uint64_t peak_bytes = 0;
};

double processor_seconds_of_children() {
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    const auto seconds = [](timeval time) { return double(time.tv_sec) + double(time.tv_usec) / 1e6; };
    return seconds(usage.ru_utime) + seconds(usage.ru_stime);
}

// The commands take turns, and the best of each counts.
std::vector<Measurement> measure(const std::vector<Command>& commands, int rounds) {
    std::vector<Measurement> all(commands.size());
    for (int round = 0; round < rounds; ++round) {
        for (size_t n = 0; n < commands.size(); ++n) {
            const double before = processor_seconds_of_children();
            const Stopwatch stopwatch;
            const ProgramResult result = run_program(commands[n]);
            all[n].seconds = std::min(all[n].seconds, stopwatch.seconds());
            all[n].busy_seconds =
                std::min({all[n].busy_seconds, all[n].seconds, processor_seconds_of_children() - before});
            all[n].peak_bytes = result.peak_bytes;
            if (result.status != 0)
                throw InputError({}, "{} failed: {}{}", commands[n][0], result.out, result.err);
            if (commands[n][0] == LANEWISE_PROGRAM)
                all[n].simulating =
                    std::min<double>(all[n].simulating, nlohmann::json::parse(result.out)["seconds"]["simulate"]);
        }
    }
    return all;
}

Command run(const std::string& job, unsigned threads = 0) {
    Command command{LANEWISE_PROGRAM, "run", job, "--json"};
    if (threads != 0)
        command.insert(command.end(), {"--threads", std::to_string(threads)});
    return command;
}

// Jobs are written to the current folder, which is a scratch one.
std::string write_job(const std::string& name, const std::string& text) {
    write_file(name + ".yaml", text);
    return name + ".yaml";
}

std::string mix_job(uint64_t count, uint64_t groups, unsigned rounds, std::string_view more = "") {
    return std::format(
        "shader: '{0}/mix.comp'\ngroups: {2}\nuniforms: {{rounds: {3}}}\nbuffers: {{a: {{count: {1}, ramp: [0, 1]}}, "
        "b: {{count: {1}, fill: 7}}, sums: {{count: {1}}}}}\n{4}\n",
        shaders, count, groups, rounds, more);
}

std::string picture_job(const std::string& shader, unsigned width, unsigned height, std::string_view more = "") {
    return std::format("shader: '{}'\nimages: {{picture: {{size: [{}, {}]}}}}\ndraw: {{colour: picture}}\n{}\n", shader,
                       width, height, more);
}

// Each instance is a strip of 1,280 tiny triangles.
std::string sheet_job(unsigned instances, std::string_view more = "") {
    return std::format("shader: ['{0}/grid.vert', '{0}/tint.frag']\nimages: {{picture: {{size: [1920, 1080]}}}}\n"
                       "draw: {{topology: strip, vertices: 1282, instances: {1}, colour: picture}}\n{2}\n",
                       frames, instances, more);
}

std::string steps(unsigned count) {
    std::string text = "steps:\n";
    for (unsigned step = 0; step < count; ++step)
        text += "  - {}\n";
    return text;
}

void print_start() {
    std::print("\n| Small job | `lanewise run`, ms | `glslangValidator -V`, ms | Ratio |\n|---|---|---|---|\n");
    const auto print_row = [](std::string_view name, const std::string& job, const Command& peer) {
        const auto times = measure({run(job), peer}, 15);
        std::print("| {} | {:.1f} | {:.1f} | {:.2f} |\n", name, times[0].busy_seconds * 1e3,
                   times[1].busy_seconds * 1e3, times[0].busy_seconds / times[1].busy_seconds);
    };
    const auto print_glsl = [&](std::string_view name, const std::string& job, const std::string& shader) {
        print_row(name, job, {"glslangValidator", "-V", shader, "-o", "shader.spv"});
    };
    const std::string saxpy = sources + "/samples/workloads/saxpy";
    print_glsl("GLSL, one wave", write_job("small", mix_job(64, 1, 0)), shaders + "/mix.comp");
    print_glsl("GLSL, `saxpy` with its files", saxpy + "/glsl.yaml", saxpy + "/saxpy.comp");
    print_glsl("GLSL, 320 by 240 pixels", write_job("small", picture_job(shaders + "/rings.frag", 320, 240)),
               shaders + "/rings.frag");
    const std::string hlsl = shaders + "/mix.hlsl";
    const std::string hlsl_job = write_job(
        "small", std::format("shader: '{}'\nuniforms: {{rounds: 0}}\nbuffers: {{a: {{count: 64, ramp: [0, 1]}}, "
                             "b: {{count: 64, fill: 7}}, sums: {{count: 64}}}}\n",
                             hlsl));
    print_row("HLSL, one wave", hlsl_job,
              {"glslangValidator", "-V", "-D", "-S", "comp", "-e", "main", hlsl, "-o", "shader.spv"});
    for (const char* name : {"readlane", "pixel"})
        std::print("| Assembly, `{}` | {:.1f} | | |\n", name,
                   measure({run(std::format("{}/samples/asm/{}.yaml", sources, name))}, 30)[0].busy_seconds * 1e3);
}

void print_growth() {
    std::print("\n| 100 times the | Simulating, ms | Growth | Whole command, ms | Growth |\n|---|---|---|---|---|\n");
    const auto print = [](std::string_view name, const std::string& small, const std::string& large) {
        const auto times = measure({run(write_job("small", small), 1), run(write_job("large", large), 1)}, 3);
        const auto cells = [&](double Measurement::* time) {
            return std::format("{:.1f} to {:.0f} | {:.0f}", times[0].*time * 1e3, times[1].*time * 1e3,
                               times[1].*time / times[0].*time);
        };
        std::print("| {} | {} | {} |\n", name, cells(&Measurement::simulating), cells(&Measurement::busy_seconds));
    };
    print("Workgroups and data", mix_job(640'000, 10'000, 0), mix_job(64'000'000, 1'000'000, 0));
    print("Trips of a loop", mix_job(64'000, 1000, 200), mix_job(64'000, 1000, 20'000));
    print("Pixels", picture_job(shaders + "/rings.frag", 800, 800), picture_job(shaders + "/rings.frag", 8000, 8000));
    print("Triangles", sheet_job(3), sheet_job(300));
}

void print_memory() {
    std::print("\n| Job | Buffers, MB | Peak, MB | Share of 1.2 times the buffers plus 100 MB |\n|---|---|---|---|\n");
    const auto print = [](std::string_view name, const std::string& job, double buffer_bytes) {
        const auto peak = double(measure({run(write_job("large", job))}, 1)[0].peak_bytes);
        std::print("| {} | {:.0f} | {:.0f} | {:.2f} |\n", name, buffer_bytes / 1e6, peak / 1e6,
                   peak / (1.2 * buffer_bytes + 100e6));
    };
    constexpr uint64_t count = 64'000'000;
    print("Generated, compared and saved",
          mix_job(count, count / 64, 0, "expect: {sums: {ramp: [7, 1]}}\nsave: {sums: sums.npy}"), 12.0 * count);
    print("Read from a file, and compared with one",
          std::format(
              "shader: '{0}/mix.comp'\ngroups: {1}\nuniforms: {{rounds: 0}}\nexpect: {{sums: {{file: sums.npy}}}}\n"
              "buffers: {{a: {{file: sums.npy}}, b: {{count: {2}}}, sums: {{count: {2}}}}}\n",
              shaders, count / 64, count),
          12.0 * count);
    print("4 million workgroups", mix_job(64, 4'000'000, 0), 12.0 * 64);
    print("A picture, saved as PNG", picture_job(shaders + "/rings.frag", 8000, 8000, "save: {picture: picture.png}"),
          4.0 * 8000 * 8000);
    print("460,800 triangles", sheet_job(360), 4.0 * 1920 * 1080);
}

void print_threads() {
    std::print("\n| Job | One thread, ms | Speed-up with two | Simulating alone |\n|---|---|---|---|\n");
    const auto print = [](std::string_view name, const std::string& job, std::string_view saved) {
        const auto with = [&](unsigned threads) {
            return run(write_job(std::to_string(threads), std::format("{}save: {{{}: {}.raw}}\n", job, saved, threads)),
                       threads);
        };
        const auto times = measure({with(1), with(2)}, 3);
        if (read_bytes("1.raw") != read_bytes("2.raw"))
            throw InputError({}, "the results of '{}' depend on the number of threads", name);
        std::print("| {} | {:.0f} | {:.2f} | {:.2f} |\n", name, times[0].seconds * 1e3,
                   times[0].seconds / times[1].seconds, times[0].simulating / times[1].simulating);
    };
    print("Long waves", mix_job(640'000, 10'000, 20'000), "sums");
    print("Short waves", mix_job(16'000'000, 250'000, 0, steps(60)), "sums");
    print("`march` at 3840 by 2160",
          picture_job(sources + "/samples/pictures/march.frag", 3840, 2160, "uniforms: {iTime: 1}"), "picture");
    print("Tiny triangles", sheet_job(360, steps(30)), "picture");
}

class ScratchFolder {
public:
    ScratchFolder() {
        if (!mkdtemp(path_.data()))
            throw InputError({path_}, "cannot make this folder");
        fs::current_path(path_);
    }
    ScratchFolder(const ScratchFolder&) = delete;
    ~ScratchFolder() { fs::remove_all(path_); }

private:
    std::string path_ = fs::absolute(fs::temp_directory_path()) / "lanewise-bench-XXXXXX";
};

}
}

int main(int argc, char** argv) {
    using namespace lanewise::bench;
    const std::map<std::string, void (*)()> tables{
        {"start", print_start}, {"growth", print_growth}, {"memory", print_memory}, {"threads", print_threads}};
    std::vector<std::string> names{"start", "growth", "memory", "threads"};
    CLI::App app("Times the command line, and watches its memory", "./dev bench command-line");
    app.add_option("tables", names, "The tables to make")->check(CLI::IsMember(names));
    CLI11_PARSE(app, argc, argv);
    return exit_status_of([&] {
        const ScratchFolder folder;
        for (const std::string& name : names) {
            tables.at(name)();
            std::fflush(stdout);
        }
    });
}
