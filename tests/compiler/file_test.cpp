// Each file under cases/ names what to do to it on RUN lines, and what the output must hold on CHECK lines, for LLVM's
// FileCheck. docs/compiler.md lists the words of a RUN line.
#include "compiler/ir/text.hpp"
#include "compiler/ir/validate.hpp"
#include "compiler/r600/passes.hpp"
#include "compiler/si/passes.hpp"
#include "isa/text.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "tests/harness/harness.hpp"

#include <algorithm>
#include <sstream>

namespace lanewise::test {
namespace {

struct Run {
    compiler::Options options{.validate = true};
    std::vector<std::string> passes;
    std::string prefix = "CHECK";
};

Run parse_run(std::string_view line) {
    Run run;
    std::istringstream words{std::string(line)};
    for (std::string word; words >> word;) {
        if (word == "-O0")
            run.options.optimise = false;
        else if (word == "--dump")
            words >> run.options.dump.emplace_back();
        else if (word == "--without")
            words >> run.options.without.emplace_back();
        else if (word == "--prefix")
            words >> run.prefix;
        else if (word == "--target" && words >> word)
            run.options.target = find_target(word);
        else
            run.passes.push_back(word);
    }
    return run;
}

std::string compile_to_text(ir::Shader shader, const compiler::Options& options) {
    const compiler::Compiled compiled = compiler::compile(std::move(shader), options);
    return options.dump.empty() ? disassemble(compiled.program) : compiled.dumps;
}

std::string run_shared_passes(ir::Shader shader, const Run& run) {
    const auto passes = compiler::shared_passes();
    for (const std::string& name : run.passes) {
        const auto pass = std::ranges::find(passes, name, &compiler::SharedPass::name);
        REQUIRE(pass != passes.end());
        pass->run(shader);
        ir::validate(shader);
    }
    return print(shader);
}

std::string run_late_passes(si::codegen::Listing listing, const Run& run) {
    for (const std::string& name : run.passes) {
        if (name == "insert-waits")
            insert_waits(listing);
        else if (name == "insert-wait-states")
            insert_wait_states(listing);
        else
            FAIL("unknown pass ", name);
    }
    return disassemble(encode(listing, {}));
}

std::string output_of(const std::string& path, const Run& run) {
    if (path.ends_with(".s"))
        return run_late_passes(si::codegen::decode(assemble(read_text(path), path)), run);
    if (path.ends_with(".mir") && run.options.target.generation != Generation::gfx6) {
        const auto function = r600::codegen::parse_machine_ir(read_text(path), path);
        return print(function, pack_groups(function, {}));
    }
    if (path.ends_with(".mir")) {
        auto function = si::codegen::parse_machine_ir(read_text(path), path);
        const backend::Allocation allocation = allocate_registers(function, {.validate = true}).value();
        return run_late_passes(assign_registers(function, allocation), run);
    }
    ir::Shader shader =
        path.ends_with(".ir") ? ir::parse(read_text(path), path) : translate(compiler::load_spirv(path, {}), {});
    ir::validate(shader);
    return run.passes.empty() ? compile_to_text(std::move(shader), run.options)
                              : run_shared_passes(std::move(shader), run);
}

}

TEST_CASE("each case file's output matches its CHECK lines") {
    const ScratchFolder scratch;
    for (const std::string& path : source_files("tests/compiler/cases", "")) {
        CAPTURE(path);
        const std::string text = read_text(path);
        CHECK(contains(text, " RUN:"));
        for (const std::string_view line : split_lines(text)) {
            if (!contains(line, " RUN:"))
                continue;
            const Run run = parse_run(line.substr(line.find(':') + 1));
            const std::string output = scratch.write("output", output_of(path, run));
            const ProgramResult checked =
                run_program({"FileCheck-22", path, "--check-prefix", run.prefix, "--input-file", output});
            CHECK_MESSAGE(checked.status == 0, checked.err);
        }
    }
}

}
