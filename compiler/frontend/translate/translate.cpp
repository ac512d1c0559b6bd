// The translation of a whole module, step by step.
#include "compiler/frontend/interface/blocks.hpp"
#include "compiler/frontend/interface/built_ins.hpp"
#include "compiler/frontend/limits.hpp"
#include "compiler/frontend/spirv/capabilities.hpp"
#include "compiler/frontend/spirv/decorations.hpp"
#include "compiler/frontend/translate/constants.hpp"
#include "compiler/frontend/translate/control_flow.hpp"
#include "compiler/ir/validate.hpp"

#include <algorithm>

namespace lanewise::compiler {
namespace spirv {
namespace {

std::optional<Stage> stage_of(const Instruction& entry) {
    switch (entry[0]) {
    case spv::ExecutionModelGLCompute: return Stage::compute;
    case spv::ExecutionModelVertex: return Stage::vertex;
    case spv::ExecutionModelFragment: return Stage::fragment;
    default: return std::nullopt;
    }
}

const Instruction& choose_entry_point(const Module& module, const FrontendOptions& options) {
    const std::string& wanted = options.entry;
    std::vector<const Instruction*> matches;
    std::string names;
    for (const Instruction& entry : module.entry_points) {
        names += (names.empty() ? "" : ", ") + entry.string_at(2);
        if (wanted.empty() || entry.string_at(2) == wanted)
            matches.push_back(&entry);
    }
    const Location where{module.source.path};
    if (names.empty() && matches.empty())
        throw InputError(where, "the module has no entry point");
    if (matches.empty())
        throw InputError(where, "the shader has no entry point '{}'; it has {}", wanted, names);
    const auto model = static_cast<spv::ExecutionModel>((*matches[0])[0]);
    std::erase_if(matches, [](const Instruction* entry) { return !stage_of(*entry); });
    if (matches.empty())
        throw InputError(where, "{} shaders are not supported; only compute, vertex and fragment shaders are",
                         spelling(model));
    std::erase_if(matches,
                  [&](const Instruction* entry) { return options.stage && stage_of(*entry) != options.stage; });
    if (matches.empty())
        throw InputError(where, "the module has no {} shader", name_of(options.stage.value()));
    if (matches.size() > 1)
        throw InputError(where, "the module has several entry points, so choose one: {}", names);
    return *matches[0];
}

void define_globals(Translation& t) {
    for (const Instruction& in : t.module.globals) {
        t.build.line = in.line;
        if (in.op == spv::OpVariable) {
            if (t.type(in.type).pointee == nullptr)
                t.require_supported(t.type(in.type));
            t.global_variables[in.result] = &in;
        } else if (declares_type(in.op)) {
            const Id id = in.op == spv::OpTypeForwardPointer ? in[0] : in.result;
            (t.types[id] = make_type(t, in)).id = id;
        } else {
            define_constant(t, in);
        }
    }
}

void apply_execution_mode(Translation& t, const Instruction& in) {
    switch (const auto mode = static_cast<spv::ExecutionMode>(in[1])) {
    case spv::ExecutionModeLocalSize: t.shader.group_size = {in[2], in[3], in[4]}; break;
    case spv::ExecutionModeLocalSizeId:
        t.shader.group_size = {t.constant(in[2]), t.constant(in[3]), t.constant(in[4])};
        break;
    case spv::ExecutionModeOriginUpperLeft: t.shader.interface.flips_origin = t.module.source.api == Api::opengl; break;
    case spv::ExecutionModeOriginLowerLeft: t.shader.interface.api = t.options.api.value_or(Api::opengl); break;
    case spv::ExecutionModePixelCenterInteger: t.has_integer_centres = true; break;
    case spv::ExecutionModeEarlyFragmentTests: t.shader.interface.early_tests = true; break;
    case spv::ExecutionModeSignedZeroInfNanPreserve: t.is_all_precise = true; break;
    case spv::ExecutionModeDenormPreserve:
    case spv::ExecutionModeDenormFlushToZero:
        if ((mode == spv::ExecutionModeDenormFlushToZero) != (in[2] == 32))
            t.refuse("the execution mode {} is not supported for {}-bit floats", spelling(mode), in[2]);
        // Without `precise`, x * 1.0 would be simplified to x, which is not flushed.
        if (mode == spv::ExecutionModeDenormFlushToZero)
            t.must_flush_denormals = t.is_all_precise = true;
        break;
    // These only allow something, or ask for what is so anyway.
    case spv::ExecutionModeRoundingModeRTE:
    case spv::ExecutionModeDepthReplacing:
    case spv::ExecutionModeDepthGreater:
    case spv::ExecutionModeDepthLess:
    case spv::ExecutionModeDepthUnchanged:
    case spv::ExecutionModeSubgroupUniformControlFlowKHR: break;
    default: t.refuse("the execution mode {} is not supported", spelling(mode));
    }
}

void apply_execution_modes(Translation& t, Id entry) {
    Extent& size = t.shader.group_size;
    t.build.line = {};
    for (const Instruction& mode : t.module.execution_modes) {
        if (mode[0] == entry && mode[1] != maximal_reconvergence) {
            t.build.line = mode.line;
            apply_execution_mode(t, mode);
        }
    }
    // A constant that stands for gl_WorkGroupSize overrides the mode.
    for (const Instruction& in : t.module.globals)
        if (in.op != spv::OpVariable && in.type != 0 &&
            t.module.decoration(in.result, spv::DecorationBuiltIn) == spv::BuiltInWorkgroupSize) {
            check_built_in_width(t, spv::BuiltInWorkgroupSize, t.type(in.type));
            for (size_t axis = 0; axis < std::min(size.size(), t.value(in.result).size()); ++axis)
                size[axis] = t.shader.values.constant_bits(t.value(in.result)[axis]).value_or(0);
        }

    const auto fits = [](uint32_t count) { return count >= 1 && count <= limits::group_invocations; };
    if (!std::ranges::all_of(size, fits) || !fits(size[0] * size[1] * size[2]))
        t.refuse("a workgroup must have from 1 to {} invocations, not {} x {} x {}", limits::group_invocations, size[0],
                 size[1], size[2]);
}

ir::Shader translate_module(const Module& module, const FrontendOptions& options) {
    const Instruction& entry_point = choose_entry_point(module, options);
    const Id entry = entry_point[1];
    Translation t(module, options);
    t.shader.stage = stage_of(entry_point).value();
    t.shader.interface.api = options.api.value_or(module.source.api);
    t.shader.interface.api_is_guessed = module.source.api_is_guessed;
    // An invariant output must come out the same in every shader that computes it in the same way.
    t.is_all_precise = module.used_decorations.contains(spv::DecorationInvariant);
    define_globals(t);
    check_constant_names(t);
    apply_execution_modes(t, entry);
    declare_blocks(t);
    translate_entry_point(t, entry);
    finish_blocks(t);
    // These come last, because an error from inside the code can name the line that needs the feature.
    check_decorations(module);
    check_capabilities(module);
    close_scopes(t.shader);
    t.shader.files = module.files;
    // What glslang writes is not validated, and a fault of its own must not become wrong code.
    ir::validate(t.shader);
    return std::move(t.shader);
}

}
}

ir::Shader translate(const SpirvModule& module, const FrontendOptions& options) {
    return spirv::translate_module(spirv::Module(module), options);
}

}
