#include "tests/fuzz/fuzzers.hpp"

#include "driver/data/npy.hpp"
#include "driver/job/load.hpp"
#include "driver/run/report.hpp"
#include "driver/tools/code_check.hpp"
#include "driver/tools/job_template.hpp"
#include "isa/elf.hpp"
#include "isa/object/object_file.hpp"
#include "isa/text.hpp"
#include "simulator/check/every_path.hpp"
#include "tests/harness/scratch_folder.hpp"

#include <filesystem>
#include <fstream>

namespace lanewise::fuzz {
namespace {

namespace fs = std::filesystem;

// Inputs are written among links to the samples.
class Folder : public test::ScratchFolder {
public:
    Folder() {
        std::error_code name_is_taken;
        for (const fs::path sample : sample_files({".s", ".hex", ".comp", ".vert", ".frag", ".cl", ".png", ".npy"}))
            fs::create_symlink(sample, path(sample.filename().string()), name_is_taken);
    }

    std::string put(std::string_view name, std::string_view bytes) const {
        std::ofstream(path(name), std::ios::binary) << bytes;
        return path(name);
    }
};

const Folder& folder() {
    static const Folder the_folder;
    return the_folder;
}

template <class Work>
bool is_accepted(Work work) {
    try {
        work();
        return true;
    } catch (const InputError& error) {
        render(error);
        return false;
    }
}

// What an input does not say is chosen by a number made from it, so a fault can be repeated from the input alone.
class Choices {
public:
    explicit Choices(std::string_view input) {
        for (const unsigned char byte : input)
            state_ = (state_ ^ byte) * 0x100000001b3;
    }

    size_t below(size_t count) { return ((state_ = state_ * 6364136223846793005 + 1) >> 33) % count; }
    const Target& any_r600() {
        return find_target(std::array{"r600", "rv770", "cypress", "cypress", "cayman"}[below(5)]);
    }
    const Target& any_target() { return below(2) == 0 ? default_target() : any_r600(); }

private:
    uint64_t state_ = 0;
};

// Saves nothing, and gives up on long runs.
void run_briefly(driver::Job job, Choices& choices, const driver::PrepareOptions& preparing = {}) {
    driver::PreparedJob prepared = prepare(std::move(job), preparing);
    prepared.job.outputs.clear();
    driver::RunOptions options{
        .simulator = {.check = sim::CheckLevel(choices.below(3)), .max_steps = 500, .threads = 1}};
    options.timing.is_on = options.timing.profiles = choices.below(4) == 0;
    size_t calls_left = prepared.steps.size() + 8;
    options.simulator.progress = [&](uint64_t, uint64_t) { return calls_left > 0 && --calls_left > 0; };
    format_report(run(prepared, prepared.memory, options));
}

// Code finds a buffer, an image and a sampler where the samples do. The buffer holds the input too, so descriptors
// that are loaded from it can be anything.
std::string job_for(std::string_view code, const Target& target, Stage stage) {
    const bool is_si = target.generation == Generation::gfx6,
               is_old = !is_si && target.generation < Generation::evergreen;
    const std::string_view launch = stage == Stage::compute ? "groups: 2\ngroup_size: 70"
                                    : stage == Stage::vertex
                                        ? "stage: vertex\ndraw: {vertices: 5, exports: {pos0: out}}"
                                        : "stage: fragment\ndraw: {interpolants: [1, 2], colour: mrt0}";
    const std::string_view registers =
        is_si    ? "'s[0:3]': data, 's[4:5]': data, 's[8:11]': {sampler: map}, 's[16:23]': {image: map}, s6: 4, s7: 0,"
                   "'s[24:27]': scratch_descriptor, s28: scratch_offset, m0: -1, v3: {ramp: [0, 4]}"
        : is_old ? "resource0: map, sampler0: map, resource1: data, cb0: data"
                 : "resource0: data, resource1: data, resource2: map, sampler0: map, rat0: data, rat1: map, cb0: data";
    return std::format("shader: {}\ntarget: {}\n{}\nresources: {{scratch: 64}}\nregisters: {{{}}}\n"
                       "buffers: {{data: {{file: input.raw, type: u8}}, out: {{type: f32, count: 20}}}}\n"
                       "images: {{map: {{size: [4, 4], mipmaps: true}}, mrt0: {{size: [6, 2], format: rgba32f}}}}\n",
                       code, target.name, launch, registers);
}

void simulate(std::string_view file, std::string_view input, const Target& target, Choices& choices) {
    const bool computes = target.generation != Generation::r600 && target.generation != Generation::r700;
    const Stage stage = computes && choices.below(4) != 0 ? Stage::compute
                        : choices.below(3) == 0           ? Stage::vertex
                                                          : Stage::fragment;
    folder().put(file, input);
    folder().put("input.raw", std::string(input).append(256, '\0'));
    run_briefly(driver::load_job(folder().put("input.yaml", job_for(file, target, stage))), choices);
}

// A listing has to assemble back to the same words.
void check_listing(const Program& program) {
    const std::string listing = disassemble(program, {.encodings = true});
    try {
        if (assemble(listing, "listing.s", program.target).code != program.code)
            throw std::logic_error("this listing assembles to other words:\n" + listing);
    } catch (const InputError& error) {
        throw std::logic_error(render(error) + listing);
    }
}

bool fuzz_assembly(std::string_view input) {
    Choices choices(input);
    bool has_run = false;
    for (const Target& target : {default_target(), choices.any_r600()}) {
        has_run |= is_accepted([&] {
            const Program program = assemble(input, "input.s", target);
            disassemble(read_object(write_object(program), "input.o"));
            simulate("input.s", input, target, choices);
        });
    }
    return has_run;
}

bool fuzz_words(std::string_view input) {
    input.remove_suffix(input.size() % 4);
    Choices choices(input);
    bool has_run = false;
    for (const Target& target : {default_target(), choices.any_r600()}) {
        const Program program{.target = target, .code = object::words_of(input)};
        check_listing(program);
        is_accepted([&] { sim::check_every_path(program); });
        has_run |= is_accepted([&] { simulate("input.bin", input, target, choices); });
    }
    return has_run;
}

bool fuzz_object(std::string_view input) {
    Choices choices(input);
    return is_accepted([&] {
        const Program program = read_object(input, "input.o");
        const std::string path = folder().put("input.o", input);
        is_accepted([&] { disassemble(program); });
        is_accepted([&] { write_object(program); });
        is_accepted([&] { driver::job_template(std::array{driver::NamedProgram{path, program}}, {}, ""); });
        is_accepted([&] { format_report(driver::check_file(path, {}, {})); });
        run_briefly(driver::load_job(path), choices, {.size = Extent{6, 2, 1}});
    });
}

bool fuzz_spirv(std::string_view input) {
    Choices choices(input);
    const std::string path = folder().put(!input.contains('\0') ? "input.spvasm" : "input.spv", input);
    const driver::PrepareOptions preparing{
        .target = choices.any_target(), .compiler = {.optimise = choices.below(2) == 0}, .size = Extent{6, 2, 1}};
    return is_accepted([&] { run_briefly(driver::load_job(path), choices, preparing); });
}

// Invalid SPIR-V from the front end is a std::logic_error, and so a fault.
bool fuzz_hlsl(std::string_view input) {
    Choices choices(input);
    const compiler::FrontendOptions options{.use_dx_layout = choices.below(2) == 0};
    return is_accepted([&] {
        const compiler::GlslSource source{folder().path("input.hlsl"), std::string(input)};
        compile(compile_hlsl(source, std::nullopt, options), options, {.target = choices.any_target()});
    });
}

// A job, and after a zero byte the array that it knows as input.npy.
bool fuzz_job(std::string_view input) {
    Choices choices(input);
    const std::string_view job = input.substr(0, input.find('\0'));
    const std::string_view array = input.substr(std::min(job.size() + 1, input.size()));
    const std::string path = folder().put("input.npy", array);
    is_accepted([&] { driver::parse_npy(std::string(array), path); });
    return is_accepted([&] { run_briefly(driver::load_job(folder().put("input.yaml", job)), choices); });
}

bool fuzz_piglit(std::string_view input) {
    Choices choices(input);
    const bool is_opencl = input.contains("[config]");
    const std::string path = folder().put(is_opencl ? "input.program_test" : "input.shader_test", input);
    return is_accepted([&] { run_briefly(driver::load_job(path), choices, {.compiler = {.optimise = is_opencl}}); });
}

}

std::span<const Fuzzer> all_fuzzers() {
    static constexpr Fuzzer fuzzers[] = {
        {"assembly", fuzz_assembly, assembly_seeds, true},
        {"words", fuzz_words, word_seeds, false, 512},
        {"object", fuzz_object, object_seeds, false, 16384},
        {"spirv", fuzz_spirv, spirv_seeds, false, 8192},
        {"hlsl", fuzz_hlsl, hlsl_seeds, true},
        {"job", fuzz_job, job_seeds, true},
        {"piglit", fuzz_piglit, piglit_seeds, true},
    };
    return fuzzers;
}

}
