#include "tests/shaders/every_way.hpp"

#include "driver/job/load.hpp"
#include "driver/run/report.hpp"
#include "isa/features.hpp"

#include <set>

namespace lanewise::test {
namespace {

std::string_view bytes_of(const std::vector<uint32_t>& words) {
    return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t)};
}

void check_on_each_generation(const driver::Job& job, bool optimise, std::string_view way) {
    std::set<Generation> done;
    for (const Target& target : all_targets()) {
        if (!done.insert(target.generation).second || job.target.value_or(target).generation != target.generation)
            continue;
        INFO(way, " on ", target.name);
        try {
            const driver::PreparedJob prepared =
                driver::prepare(job, {.target = target, .compiler = {.optimise = optimise, .validate = true}});
            sim::Memory memory = prepared.memory;
            const driver::Report report = driver::run(prepared, memory, {.warnings_are_errors = true});
            CHECK(report.expectations != 0);
            CHECK_MESSAGE(report.status == driver::Status::pass, driver::format_problems(report));
        } catch (const MissingFeature& lack) {
            CHECK_MESSAGE(!has_feature(target.generation, Feature::compute), std::string(lack.what()));
        } catch (const std::exception& error) {
            FAIL_CHECK(std::string(error.what()));
        }
    }
}

}

void check_every_way(const std::string& job_path) {
    driver::Job job = driver::load_job(job_path);
    check_on_each_generation(job, true, "optimised");
    check_on_each_generation(job, false, "-O0");

    driver::ShaderSpec& shader = job.steps.at(0).shaders.at(0);
    const std::vector<uint32_t> words = compiler::load_spirv(shader.path, shader.frontend).words;
    // OpenGL's dialect gives a module with no version, and HLSL one that is not legal. Only we can read those.
    if (words.at(1) == 0 || shader.path.ends_with(".hlsl"))
        return;
    const ScratchFolder folder;
    shader.path = folder.write("optimised.spv", bytes_of(words));
    const ProgramResult optimiser =
        run_program({"spirv-opt", "-O", "--scalar-block-layout", shader.path, "-o", shader.path});
    REQUIRE_MESSAGE(optimiser.status == 0, optimiser.err);
    check_on_each_generation(job, true, "after spirv-opt");
}

void check_every_way(const Computation& computation) {
    const ScratchFolder folder;
    folder.write("shader.comp", computation.glsl);
    folder.write("inputs.raw", bytes_of(computation.inputs));
    folder.write("expected.raw", bytes_of(computation.expected));
    const std::string type = computation.tolerance ? std::format("f32, tolerance: {}", *computation.tolerance) : "u32";
    check_every_way(folder.write("job.yaml", std::format("shader: shader.comp\ngroups: {}\nbuffers:\n"
                                                         "  Inputs: {{file: inputs.raw, type: u32}}\n"
                                                         "  Results: {{type: u32, count: {}, fill: 0xbad}}\n"
                                                         "expect:\n  Results: {{file: expected.raw, type: {}}}\n",
                                                         computation.groups, computation.expected.size(), type)));
}

}
