#include "driver/job/yaml_job.hpp"

#include "driver/data/choices.hpp"
#include "driver/job/yaml_draw.hpp"
#include "driver/launch/dispatch.hpp"
#include "driver/paths.hpp"
#include "driver/run/statistics.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <set>

namespace lanewise::driver {
namespace {

Keys step_keys() {
    return {"shader",        "entry",     "options",      "constants", "groups", "group_size",
            "uniforms",      "registers", "resources",    "bind",      "expect", "args",
            "global_offset", "lds",       "code_address", "draw",      "stage"};
}

Keys job_keys() {
    Keys keys = step_keys();
    keys.insert(keys.end(), {"target", "api", "buffers", "images", "samplers", "steps", "expect_findings",
                             "expect_stats", "save", "machine"});
    return keys;
}

void check_keys(const Node& node, const Keys& known) {
    node.entries("keys such as 'shader:'");
    node.refuse_unknown_keys(known);
}

// `place` is its place in the step's list. A `given` shader stands in for the file.
ShaderSpec read_shader(const Node& name, size_t place, const StepKeys& keys, const ShaderSpec* given) {
    ShaderSpec shader = given ? *given : ShaderSpec{name.where(), read_input_path(name)};
    shader.kind = given ? given->kind : required_shader_kind(shader.path, name.where());
    const bool is_compiled = is_source(shader.kind);
    if (const Node* unused = is_compiled ? nullptr : keys.own("options"))
        throw InputError(unused->where(), "'options' applies to a shader that is compiled, and this is machine code");
    if (const Node* unused = shader.kind == ShaderKind::source ? nullptr : keys.own("constants"))
        throw InputError(unused->where(), "'constants' applies only to GLSL, HLSL and SPIR-V");
    if (const Node* entry = keys.find("entry"))
        shader.frontend.entry = (place < entry->list.size() ? entry->list[place] : *entry)
                                    .text("a function's name, or one for each shader");
    if (const Node* options = is_compiled ? keys.find("options") : nullptr)
        read_options(*options, shader);
    for (const Node::Entry& constant : keys.merged("constants"))
        shader.frontend.constants.push_back({constant.name(), constant.value.text("a number, true or false")});
    return shader;
}

std::shared_ptr<const Action> read_dispatch(const StepKeys& keys) {
    auto dispatch = std::make_shared<DispatchSpec>();
    if (const Node* groups = keys.find("groups"))
        dispatch->groups = read_extent(*groups, UINT32_MAX);
    dispatch->group_size = keys.copy("group_size");
    dispatch->resources = keys.copy("resources");
    dispatch->registers = keys.copy("registers");
    dispatch->lds = keys.copy("lds");
    if (const Node* address = keys.find("code_address"))
        dispatch->code_address = read_count(*address, 0, UINT64_MAX);
    if (const Node* offset = keys.find("global_offset"))
        dispatch->global_offset = read_extent(*offset, UINT32_MAX, 0);
    for (const std::string_view key : {"groups", "group_size", "global_offset"})
        dispatch->dimensions = std::max(dispatch->dimensions, static_cast<unsigned>(keys.copy(key).list.size()));
    if (const Node* arguments = keys.find("args")) {
        if (!arguments->is_list())
            arguments->fail_expecting("a list of arguments, such as [data, {u32: 5}]");
        std::ranges::transform(arguments->list, std::back_inserter(dispatch->arguments), read_argument);
    }
    return dispatch;
}

Step read_step(const StepKeys& keys, const ShaderSpec* given) {
    const Node* shaders = keys.find("shader");
    if (!shaders)
        throw InputError(keys.where(), "there is no 'shader' to run");
    if (shaders->one_or_more().empty())
        shaders->fail_expecting("a file name");
    const bool draws = keys.own("draw") || (keys.find("draw") && !keys.own("groups"));
    if (shaders->list.size() > (draws ? 2 : 1))
        throw InputError(
            shaders->where(),
            "only a 'draw' has several shaders, a vertex and a fragment one; to run shaders in turn, use 'steps'");
    if (const Node* stage = keys.own("stage"); stage && !draws && stage->scalar != name_of(Stage::compute))
        throw InputError(stage->where(), "a step of this stage needs a 'draw'");
    Step step{.where = keys.is_whole_job() ? shaders->where() : keys.where()};
    for (const Node& name : shaders->one_or_more())
        step.shaders.push_back(read_shader(name, step.shaders.size(), keys, given));
    // One file of HLSL or SPIR-V may hold both stages.
    const std::string ending = extension_of(step.shaders[0].path);
    if (step.shaders.size() == 2 && step.shaders[0].path == step.shaders[1].path &&
        (compiler::has_hlsl_extension(ending) || ending.starts_with(".spv")) && keys.copy("entry").list.empty()) {
        step.shaders[0].frontend.stage = Stage::vertex;
        step.shaders[1].frontend.stage = Stage::fragment;
    }
    step.uniforms = keys.merged("uniforms");
    step.bind = keys.copy("bind");
    if (draws)
        read_draw(keys, step);
    else
        step.action = read_dispatch(keys);
    if (!keys.is_whole_job() && keys.own("expect"))
        step.expect = *keys.own("expect");
    return step;
}

size_t count_values(const Node& node) {
    size_t count = 1 + node.scalar.size() / 64;
    for (const Node& item : node.list)
        count += count_values(item);
    for (const Node::Entry& entry : node.map)
        count += count_values(entry.key) + count_values(entry.value);
    return count;
}

// Each step gets a copy of what it inherits, and of the names of the job's resources.
void refuse_vast_inheritance(const Node& root, const Node& steps) {
    constexpr size_t max_inherited = 2'000'000;
    size_t count = 0;
    for (const Node::Entry& entry : root.map) {
        const bool is_inherited = entry.name() != "expect" && std::ranges::contains(step_keys(), entry.name());
        count += is_inherited ? count_values(entry.value) : entry.value.map.size();
    }
    if (count * steps.list.size() > max_inherited)
        throw InputError(steps.where(), "these steps inherit {} values each, and the limit is {} in all", count,
                         max_inherited);
}

std::vector<Step> read_steps(const Node& root, const ShaderSpec* given) {
    const Node* list = root.find("steps");
    if (!list)
        return {read_step({root, root}, given)};
    if (list->list.size() > max_steps_in_job)
        throw InputError(list->where(), "a job has 1 to {} steps, not {}", max_steps_in_job, list->list.size());
    if (list->list.empty())
        list->fail_expecting(std::format("a list of 1 to {} steps", max_steps_in_job));
    refuse_vast_inheritance(root, *list);
    std::vector<Step> steps;
    for (const Node& step : list->list) {
        for (const Node::Entry& entry : step.map) {
            if (std::ranges::count(job_keys(), entry.name()) > std::ranges::count(step_keys(), entry.name()))
                throw InputError(entry.key.where(), "'{}' belongs at the top of the job, not in a step", entry.name());
        }
        check_keys(step, step_keys());
        steps.push_back(read_step({step, root}, step.find("shader") ? nullptr : given));
    }
    return steps;
}

void name_resources(const Node& root, Step& step) {
    const Node& renames = step.bind;
    for (const Node* named : {root.find("buffers"), root.find("images"), root.find("samplers"), &renames}) {
        for (const Node::Entry& entry : named ? std::span(named->map) : std::span<const Node::Entry>()) {
            for (ShaderSpec& shader : entry.name().ends_with(']') ? std::span(step.shaders) : std::span<ShaderSpec>())
                shader.frontend.resource_names.push_back(entry.name());
        }
    }
}

// Preparing a job counts its data exactly, but only as it fills the memory.
void refuse_vast_counts(std::span<const BufferSpec> buffers) {
    uint64_t bytes = 0;
    for (const BufferSpec& buffer : buffers) {
        const Node& keys = std::get<Node>(buffer.contents);
        if (const Node *count = keys.find("count"), *type = keys.find("type"); count)
            bytes += std::min(read_count(*count, 0, UINT32_MAX) * (type ? read_number_type(*type).bytes : 1),
                              max_buffer_bytes);
        if (bytes > max_job_bytes)
            throw InputError(buffer.where, "the job's data passes the limit of {} GiB", max_job_bytes >> 30);
    }
}

BufferSpec read_buffer(const Node::Entry& entry) {
    Keys keys(contents_keys.begin(), contents_keys.end());
    keys.insert(keys.end(), {"set", "binding", "address", "pointers", "byte_order"});
    entry.value.refuse_unknown_keys(keys);
    BufferSpec buffer{entry.name(), entry.key.where(), entry.value};
    read_set_and_binding(entry.value, buffer.set, buffer.binding);
    if (const Node* address = entry.value.find("address"))
        buffer.address = read_count(*address, 0, UINT64_MAX);
    if (const Node* pointers = entry.value.find("pointers"))
        buffer.pointers = *pointers;
    return buffer;
}

Output read_output(const Node::Entry& entry) {
    return {entry.name(), entry.key.where(), entry.value.text("a file name")};
}

template <class Read>
auto read_each(const Node& root, std::string_view key, Read read) {
    std::vector<decltype(read(root.map[0]))> items;
    if (const Node* node = root.find(key)) {
        for (const Node::Entry& entry : node->entries("entries of the form 'name: ...'"))
            items.push_back(read(entry));
    }
    return items;
}

bool names_shader_file(const Node& node) {
    return (shader_kind(node.scalar) && is_file(path_beside(node.where().file, node.scalar))) ||
           std::ranges::any_of(node.list, names_shader_file) ||
           std::ranges::any_of(node.map, names_shader_file, &Node::Entry::value);
}

Job read_job(const Node& root, const std::string& path, const ShaderSpec* given) {
    check_keys(root, job_keys());
    Job job{.path = path};
    if (const Node* target = root.find("target"))
        job.target = find_target(target->text("a chip's name"), target->where());
    job.steps = read_steps(root, given);
    for (Step& step : job.steps)
        name_resources(root, step);
    job.buffers = read_each(root, "buffers", read_buffer);
    refuse_vast_counts(job.buffers);
    job.images = read_each(root, "images", read_image_spec);
    if (const Node* samplers = root.find("samplers"))
        job.samplers = *samplers;
    if (const Node* machine = root.find("machine")) {
        job.machine = *machine;
        if (machine->is_scalar())
            job.machine.scalar = read_input_path(*machine);
    }
    if (const Node* api = root.find("api"))
        job.api = read_choice<Api>(*api, {"vulkan", "opengl"});
    job.bounds = read_each(root, "expect_stats", read_bound);
    job.outputs = read_each(root, "save", read_output);
    if (const Node* expect = root.find("expect"))
        job.expect = *expect;
    if (const Node* findings = root.find("expect_findings")) {
        job.expected_findings_where = findings->where();
        for (const Node& rule : findings->one_or_more())
            job.expected_findings.push_back(read_rule(rule.text("a rule's name"), rule.where()));
    }
    return job;
}

}

Job read_yaml_job(const std::string& path, const std::optional<Target>& /*target*/) {
    return read_job(read_document(path), path, nullptr);
}

Job read_job_for(const ShaderSpec& shader, Node root) {
    root.entries("keys such as 'group_size:'");
    if (const Node* other = root.find("shader"))
        throw InputError(other->where(), "this job has its code already, so it takes no 'shader'");
    root.kind = Node::Kind::map;
    root.map.push_back({scalar_node("shader"), {.kind = Node::Kind::scalar, .scalar = shader.path, .file = root.file}});
    return read_job(root, root.where().file, &shader);
}

void read_set_and_binding(const Node& resource, uint32_t& set, std::optional<uint32_t>& binding) {
    if (const Node* given = resource.find("binding"))
        binding = static_cast<uint32_t>(read_count(*given, 0, UINT32_MAX));
    if (const Node* given = resource.find("set")) {
        if (!binding)
            throw InputError(given->where(), "'set' needs a 'binding' beside it");
        set = static_cast<uint32_t>(read_count(*given, 0, UINT32_MAX));
    }
}

// A job with misspelt keys must be reported, not skipped as some other tool's file.
bool resembles_yaml_job(const std::string& path) {
    const Node root = read_document(path);
    const auto is_job_key = [](std::string_view key) {
        return std::ranges::contains(job_keys(), lower_case(key)) || lower_case(key).starts_with("shader");
    };
    return is_job_key(root.scalar) || std::ranges::any_of(root.map, is_job_key, &Node::Entry::name) ||
           names_shader_file(root);
}

std::vector<Node::Entry> StepKeys::merged(std::string_view key) const {
    const auto entries_of = [&](const Node& owner) {
        return owner.find(key) ? owner.find(key)->entries("values by name") : std::span<const Node::Entry>();
    };
    std::set<std::string_view> overridden;
    for (const Node::Entry& entry : entries_of(step_))
        overridden.insert(entry.name());
    std::vector<Node::Entry> entries;
    std::ranges::copy_if(entries_of(job_), std::back_inserter(entries),
                         [&](const Node::Entry& entry) { return !overridden.contains(entry.name()); });
    std::ranges::copy(entries_of(step_), std::back_inserter(entries));
    return entries;
}

}
