// LANEWISE_SEEDS=FIRST-LAST runs other programs than the usual few.
#include "driver/job/load.hpp"
#include "driver/run/report.hpp"
#include "support/files.hpp"
#include "tests/harness/harness.hpp"
#include "tests/random_programs/generator.hpp"

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <print>

namespace lanewise::test {
namespace {

// Returns the job's path.
std::string write_job(const std::string& stem, const RandomProgram& program) {
    write_file(stem + ".comp", program.source);
    write_file(stem + ".yaml",
               std::format("shader: {}.comp\ngroups: {}\nuniforms: {{k0: {}, k1: {}}}\n"
                           "buffers:\n"
                           "  inputs: {{type: u32, values: {}}}\n"
                           "  outputs: {{type: u32, count: {}}}\n"
                           "  spare: {{type: u32, count: {}}}\n"
                           "  table: {{type: u32, count: {}, ramp: [0, {}]}}\n"
                           "expect:\n"
                           "  outputs: {{type: u32, values: {}}}\n",
                           std::filesystem::path(stem).filename().string(), RandomProgram::groups, program.k0,
                           program.k1, program.inputs, program.expected.size(), 4 * program.expected.size(),
                           RandomProgram::table_words, RandomProgram::table_step, program.expected));
    return stem + ".yaml";
}

struct Way {
    const char* name;
    compiler::Options options;
};

const Way ways[] = {{"optimised", {.validate = true}},
                    {"at -O0", {.optimise = false, .validate = true}},
                    {"with few registers", {.validate = true, .max_registers = compiler::fewest_registers}},
                    {"for debugging", {.debuggable = true, .validate = true}}};

// Nothing if all is well. A warning counts, since these programs give no cause for one.
std::string fault_in(const driver::Job& job, const Target& target, const Way& way) {
    try {
        const driver::PreparedJob prepared = prepare(job, {.target = target, .compiler = way.options});
        sim::Memory memory = prepared.memory;
        return format_problems(run(prepared, memory, {.simulator = {.threads = 1}}));
    } catch (const std::exception& fault) {
        return fault.what();
    }
}

class Trial {
public:
    Trial(unsigned seed, const Target& target, const Way& way) : seed_(seed), target_(target), way_(way) {}

    // A failure is shrunk, and left in the current folder as a job.
    void run(const ScratchFolder& scratch) const {
        const std::string fault = fault_without({}, scratch.path("random"));
        if (fault.empty())
            return;
        std::print(stderr, "Shrinking seed {} on {}, which can take minutes: {}\n", seed_, target_.name, fault);
        std::set<unsigned> left_out;
        // A piece is numbered after those inside it, so going backwards tries the largest first.
        for (unsigned piece = generate({}).pieces; piece-- > 0;) {
            const std::string before = generate(left_out).source;
            left_out.insert(piece);
            if (generate(left_out).source != before && fault_without(left_out, scratch.path("random")).empty())
                left_out.erase(piece);
        }
        const std::string stem = std::format("seed{}-{}", seed_, target_.name);
        FAIL_CHECK(std::format("{}.yaml, {}: {}", stem, way_.name, fault_without(left_out, stem)));
    }

private:
    RandomProgram generate(const std::set<unsigned>& left_out) const {
        return generate_program(seed_, target_.generation == Generation::gfx6 && seed_ % 2 == 0, left_out);
    }

    std::string fault_without(const std::set<unsigned>& left_out, const std::string& stem) const {
        return fault_in(driver::load_job(write_job(stem, generate(left_out))), target_, way_);
    }

    unsigned seed_;
    const Target& target_;
    const Way& way_;
};

}

TEST_CASE("random programs give the host's results") {
    unsigned first = 1, last = 400;
    if (const char* seeds = std::getenv("LANEWISE_SEEDS"))
        REQUIRE(std::sscanf(seeds, "%u-%u", &first, &last) == 2);
    const ScratchFolder scratch;
    // Each program runs on both machines. The ways take turns, in a period that shares no factor with the generator's.
    constexpr std::array turns{0, 1, 2, 0, 3, 2, 0};
    for (unsigned seed = first; seed <= last; ++seed) {
        Trial(seed, find_target("tahiti"), ways[turns[seed % turns.size()]]).run(scratch);
        Trial(seed, find_target(seed % 3 == 0 ? "cayman" : "cypress"), ways[turns[(seed + 1) % turns.size()]])
            .run(scratch);
    }
}

TEST_CASE("the programs that were kept give the host's results") {
    for (const std::string& path : source_files("tests/random_programs/kept", ".yaml")) {
        const driver::Job job = driver::load_job(path);
        const std::string stem = std::filesystem::path(path).stem();
        for (const Way& way : ways)
            CHECK_MESSAGE(fault_in(job, find_target(stem.substr(stem.rfind('-') + 1)), way) == "", path, way.name);
    }
}

}
