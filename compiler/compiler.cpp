#include "compiler/compiler.hpp"

#include "compiler/pipeline.hpp"
#include "compiler/r600/back_end.hpp"
#include "compiler/si/back_end.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace lanewise::compiler {
namespace {

const BackEnd& back_end_for(const Target& target) {
    return target.generation == Generation::gfx6 ? si::codegen::back_end() : r600::codegen::back_end();
}

const PassDescription& find_pass(const std::vector<PassDescription>& known, std::string_view name) {
    const auto pass = std::ranges::find(known, name, &PassDescription::name);
    if (pass != known.end())
        return *pass;
    std::vector<std::string_view> spellings;
    std::string listing;
    for (const PassDescription& each : known) {
        spellings.push_back(each.name);
        listing += std::format("\n  {:24}{}", each.name, each.purpose);
    }
    throw InputError({}, "unknown pass '{}'; did you mean '{}'? The passes are:{}", name, nearest_name(name, spellings),
                     listing);
}

void check_pass_names(const Options& options) {
    const std::vector<PassDescription> known = passes(options.target);
    for (const std::string& name : options.dump)
        if (name != every_pass)
            find_pass(known, name);
    for (const std::string& name : options.without)
        if (const PassDescription& pass = find_pass(known, name); pass.required)
            throw InputError({}, "no code can be made without the pass '{}', which {}", name, pass.purpose);
}

// Shading a hidden pixel is then only a waste.
bool can_test_depth_early(const ir::Shader& shader) {
    bool can = shader.stage == Stage::fragment;
    for_each_instruction(shader.body, [&](const ir::Instruction& each) {
        const bool writes =
            each.op == ir::Op::export_ ? each.slot == export_target::depth : has(each.op, ir::trait::visible);
        can &= !writes && each.op != ir::Op::demote;
    });
    return can;
}

}

std::vector<PassDescription> passes(const Target& target) {
    std::vector<PassDescription> descriptions;
    const auto add = [&](const Pass& pass) {
        descriptions.push_back({pass.name, pass.purpose, pass.need == Pass::required});
    };
    std::ranges::for_each(shared_passes(), add);
    std::ranges::for_each(back_end_for(target).passes, add);
    return descriptions;
}

Compiled compile(ir::Shader shader, const Options& options) { return compile(std::move(shader), options, {}); }

Compiled compile(ir::Shader shader, const Options& options, const PassWatcher& watcher) {
    check_pass_names(options);
    if (options.max_registers < fewest_registers)
        throw InputError({}, "a shader needs at least {} registers of each kind", fewest_registers);
    const BackEnd& back_end = back_end_for(options.target);
    PassRunner runner(options);
    runner.watcher = watcher;
    PlannedShader planned{std::move(shader)};
    run_shared_passes(planned, back_end, runner);

    Compiled compiled = back_end.generate(planned, runner);
    Program& program = compiled.program;
    program.target = options.target;
    program.header.stage = planned.shader.stage;
    program.header.pixel_inputs = pixel_inputs_read(planned.shader);
    if (planned.shader.stage == Stage::compute) {
        program.header.group_size = planned.shader.group_size;
        program.header.lds_bytes = planned.shader.shared_bytes;
    }
    planned.shader.interface.early_tests |= can_test_depth_early(planned.shader);
    program.interface = std::move(planned.shader.interface);
    program.debug.files = std::move(planned.shader.files);
    if (options.debuggable)
        program.debug.variables = std::move(planned.shader.source_variables);
    if (options.explains)
        program.debug.masks = describe_masks(planned.shader, planned.masks);
    compiled.dumps = runner.dumps();
    compiled.runs = runner.take_runs();
    return compiled;
}

Compiled compile(const SpirvModule& module, const FrontendOptions& frontend, const Options& options) {
    return compile(translate(module, frontend), options);
}

}
