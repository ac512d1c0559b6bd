// The first inputs of each fuzzer, which are made from the samples.
#include "driver/data/npy.hpp"
#include "driver/opencl/clang.hpp"
#include "driver/paths.hpp"
#include "isa/elf.hpp"
#include "isa/object/object_file.hpp"
#include "isa/text.hpp"
#include "support/files.hpp"
#include "support/installation.hpp"
#include "tests/fuzz/fuzzers.hpp"

#include <algorithm>

namespace lanewise::fuzz {
namespace {

using Seeds = std::vector<std::string>;

constexpr std::array machines{"tahiti", "cypress"};

Seeds contents_of(std::initializer_list<std::string_view> endings) {
    Seeds seeds;
    std::ranges::transform(sample_files(endings), std::back_inserter(seeds), read_text);
    return seeds;
}

driver::ShaderSpec shader_at(const std::string& path) { return {{path}, path, driver::shader_kind(path).value()}; }

// Not every sample is for every machine.
template <class Make>
void for_each_machine(std::initializer_list<std::string_view> endings, Make make) {
    for (const std::string& path : sample_files(endings)) {
        for (const char* machine : machines) {
            try {
                make(shader_at(path), compiler::Options{.target = find_target(machine)});
            } catch (const InputError&) {
            }
        }
    }
}

const std::vector<Program>& sample_programs() {
    static const std::vector<Program> programs = [] {
        std::vector<Program> made;
        for_each_machine({".s", ".comp", ".vert", ".frag"}, [&](const auto& shader, const auto& options) {
            driver::Seconds seconds;
            made.push_back(load_shader(shader, options, seconds).program);
        });
        return made;
    }();
    return programs;
}

}

std::vector<std::string> sample_files(std::initializer_list<std::string_view> endings) {
    std::vector<std::string> paths;
    for (const char* folder : {"tests/fuzz/seeds", "samples/asm", "samples/r600", "samples/words", "samples/pictures",
                               "samples/workloads/saxpy", "samples/workloads/histogram", "tests/isa",
                               "tests/graphics/jobs", "tests/shaders/jobs", "tests/regressions/hlsl"}) {
        for (std::string& path : driver::files_below(driver::path_beside(data_path("samples"), folder))) {
            if (std::ranges::contains(endings, driver::extension_of(path)))
                paths.push_back(std::move(path));
        }
    }
    return paths;
}

Seeds assembly_seeds() {
    Seeds seeds = contents_of({".s"});
    for (const Program& program : sample_programs())
        seeds.push_back(disassemble(program));
    return seeds;
}

// Southern Islands code can be cut anywhere, and short pieces are likelier to run to their end.
Seeds word_seeds() {
    constexpr size_t piece_bytes = 64;
    const std::vector<uint32_t> end = assemble("s_endpgm", "").code;
    Seeds seeds;
    for (const Program& program : sample_programs()) {
        const std::string bytes(object::bytes_of(program.code));
        seeds.push_back(bytes);
        for (size_t at = 0; program.target == default_target() && at < std::min<size_t>(bytes.size(), 1024);
             at += piece_bytes)
            seeds.push_back(bytes.substr(at, piece_bytes).append(object::bytes_of(end)));
    }
    return seeds;
}

Seeds object_seeds() {
    Seeds seeds;
    std::ranges::transform(sample_programs(), std::back_inserter(seeds), write_object);
    for_each_machine({".cl"}, [&](const auto& shader, const auto& options) {
        seeds.push_back(clang_output(shader, options, driver::ClangOutput::object));
    });
    return seeds;
}

Seeds spirv_seeds() {
    Seeds seeds = contents_of({".spvasm"});
    for (const std::string& path : sample_files({".comp", ".frag", ".spvasm"})) {
        const std::vector<uint32_t> words = load_module(shader_at(path)).words;
        seeds.emplace_back(object::bytes_of(words));
    }
    return seeds;
}

Seeds hlsl_seeds() { return contents_of({".hlsl"}); }

Seeds job_seeds() {
    const std::string array =
        driver::format_npy_header(driver::u32_type, 64, std::array<uint64_t, 2>{4, 4}) + std::string(64, '\1');
    Seeds seeds = contents_of({".yaml"});
    for (std::string& job : seeds)
        job += !job.contains("input.npy") ? "" : '\0' + array;
    return seeds;
}

Seeds piglit_seeds() { return contents_of({".shader_test", ".program_test"}); }

}
