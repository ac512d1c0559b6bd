#include "compiler/frontend/hlsl/semantic/entry_point.hpp"

#include "compiler/frontend/hlsl/emit/memory.hpp"
#include "compiler/frontend/hlsl/library/methods.hpp"
#include "compiler/frontend/hlsl/semantic/calls.hpp"
#include "compiler/frontend/hlsl/semantic/expressions.hpp"
#include "compiler/frontend/hlsl/semantic/resources.hpp"
#include "compiler/frontend/hlsl/semantic/varyings.hpp"
#include "support/text.hpp"

namespace lanewise::compiler::hlsl {
namespace {

Variable to_variable(const Parameter& parameter) {
    return {parameter.type, *parameter.declaration, parameter.declaration->declarators[0]};
}

// The result comes first.
std::vector<Variable> get_output_variables(const Function& function) {
    std::vector<Variable> outputs;
    if (!function.return_type.is_void())
        outputs.push_back({function.return_type, *function.declaration, function.declaration->declarators[0]});
    for (const Parameter& parameter : function.parameters)
        if (parameter.is_output())
            outputs.push_back(to_variable(parameter));
    return outputs;
}

// The stage's name, as [shader("...")] spells it, or an empty string if nothing marks the function as an entry point.
std::string_view infer_stage_name(const Function& function) {
    constexpr std::pair<std::string_view, std::string_view> stage_attributes[] = {{"maxvertexcount", "geometry"},
                                                                                  {"domain", "tessellation"},
                                                                                  {"outputtopology", "mesh"},
                                                                                  {"numthreads", "compute"}};
    const Attributes& attributes = function.declaration->attributes;
    if (const Attribute* attribute = find_attribute(attributes, "shader"))
        return get_attribute_string(*attribute);
    for (const auto& [attribute, stage] : stage_attributes)
        if (find_attribute(attributes, attribute) != nullptr)
            return stage;
    const auto has_output = [outputs = get_output_variables(function)](std::string_view prefix) {
        return std::ranges::any_of(outputs, [&](const Variable& output) { return has_semantic(output, prefix); });
    };
    return has_output("sv_target") || has_output("sv_depth") ? "pixel" : has_output("sv_position") ? "vertex" : "";
}

std::optional<Stage> infer_stage(const Function& function) {
    const std::string_view name = infer_stage_name(function);
    if (name != "compute" && name != "vertex" && name != "pixel")
        return std::nullopt;
    return name == "compute" ? Stage::compute : name == "vertex" ? Stage::vertex : Stage::fragment;
}

std::string_view get_function_name(const Function* function) { return function->declaration->name().text; }

Function& find_entry_point(Context& context, const EntryPointRequest& request) {
    const std::string_view name = request.name.empty() ? "main" : request.name;
    Function* named = nullptr;
    std::vector<Function*> candidates;
    for (Function& function : context.functions) {
        if (function.declaration->body == nullptr || function.scope->structure != nullptr)
            continue;
        const std::string_view function_name = get_function_name(&function);
        const std::optional<Stage> stage = infer_stage(function);
        const bool fits_stage = !request.stage || !stage || stage == request.stage;
        // Of several overloads, the last one that has a stage is the entry point.
        if (function_name == name && (fits_stage || !request.name.empty()) && (named == nullptr || stage))
            named = &function;
        const bool is_listed = request.kernels.empty() ? !request.called_names.contains(function_name)
                                                       : std::ranges::contains(request.kernels, function_name);
        if (stage && fits_stage && is_listed)
            candidates.push_back(&function);
    }
    if (named != nullptr || (request.name.empty() && candidates.size() == 1))
        return named != nullptr ? *named : *candidates[0];
    std::vector<std::string_view> names;
    std::ranges::transform(candidates, std::back_inserter(names), get_function_name);
    if (request.name.empty() && !names.empty())
        fail(request.file, "the shader has several entry points, so choose one: {}", join(names, ", "));
    fail(request.file, "the shader has no entry point '{}'{}{}", name, names.empty() ? "" : "; it has ",
         join(names, ", "));
}

std::vector<ExecutionMode> get_execution_modes(Context& context, const Declaration& entry) {
    std::vector<ExecutionMode> modes;
    if (context.stage == Stage::fragment)
        modes.push_back({spv::ExecutionModeOriginUpperLeft});
    if (context.stage == Stage::fragment && find_attribute(entry.attributes, "earlydepthstencil") != nullptr)
        modes.push_back({spv::ExecutionModeEarlyFragmentTests});
    if (context.stage != Stage::compute)
        return modes;
    if (const Attribute* size = find_attribute(entry.attributes, "wavesize")) {
        const uint32_t min_size = evaluate_attribute(context, *size, 0);
        if (min_size > wave_size ||
            (size->arguments.size() > 1 ? evaluate_attribute(context, *size, 1) : min_size) < wave_size)
            fail_unsupported(size->location, "a wave size other than {} is not supported", wave_size);
    }
    const Attribute* threads = find_attribute(entry.attributes, "numthreads");
    if (threads == nullptr || threads->arguments.size() != 3)
        fail(entry.name().location, "the compute shader '{}' needs [numthreads(x, y, z)]", entry.name().text);
    return {{spv::ExecutionModeLocalSize,
             {evaluate_attribute(context, *threads, 0), evaluate_attribute(context, *threads, 1),
              evaluate_attribute(context, *threads, 2)}}};
}

bool is_uniform_parameter(const Parameter& parameter) {
    return to_variable(parameter).has(Modifier::uniform) || parameter.type.get_innermost_element().object != nullptr;
}

Operand declare_uniform_parameter(Context& context, const Parameter& parameter) {
    context.builder.location = parameter.declaration->name().location;
    Declarator declarator = parameter.declaration->declarators[0];
    declarator.register_offset.reset(); // it counts only for a global
    const Operand resource = declare_resource(context, {parameter.type, *parameter.declaration, declarator});
    return resource.type().is_object(ObjectInfo::Category::constant_buffer) ? get_buffer_contents(*resource.get_value())
                                                                            : resource;
}

Operands create_entry_arguments(Context& context, const Function& entry) {
    std::vector<Variable> input_variables;
    for (const Parameter& parameter : entry.parameters)
        if (parameter.is_input() && !is_uniform_parameter(parameter))
            input_variables.push_back(to_variable(parameter));
    const std::vector<Value> inputs = read_inputs(context, input_variables);
    Operands arguments;
    for (auto input = inputs.begin(); const Parameter& parameter : entry.parameters) {
        if (is_uniform_parameter(parameter)) {
            arguments.push_back(declare_uniform_parameter(context, parameter));
        } else if (parameter.is_output()) {
            arguments.push_back(create_variable(context, parameter.type, spv::StorageClassFunction, ""));
            if (parameter.is_input())
                store(context, arguments.back(), *input++);
        } else {
            arguments.push_back(*input++);
        }
    }
    return arguments;
}

}

Function& select_entry_point(Context& context, const EntryPointRequest& request) {
    Function& entry = find_entry_point(context, request);
    if (const std::string_view stage = infer_stage_name(entry); !stage.empty() && !infer_stage(entry))
        fail_unsupported(entry.declaration->name().location,
                         "{} shaders are not supported; only compute, vertex and fragment shaders are", stage);
    // Only a pixel shader can have an effect with no outputs.
    context.stage = request.stage.value_or(infer_stage(entry).value_or(Stage::fragment));
    return entry;
}

std::vector<ExecutionMode> emit_entry_call(Context& context, Function& entry) {
    const ScopeGuard scope(context, *entry.scope);
    const Declaration& declaration = *entry.declaration;
    std::vector<ExecutionMode> modes = get_execution_modes(context, declaration);
    const Operands arguments = create_entry_arguments(context, entry);
    context.builder.location = declaration.name().location;
    std::vector<Value> outputs{call_function(context, entry, arguments)};
    if (entry.return_type.is_void())
        outputs.clear();
    context.builder.location = declaration.body->end_location;
    for (size_t i = 0; i < arguments.size(); ++i)
        if (entry.parameters[i].is_output())
            outputs.push_back(load(context, arguments[i]));
    write_outputs(context, get_output_variables(entry), outputs, modes);
    return modes;
}

}
