// Each [test] section becomes a step with buffers of its own. The device is the one that Mesa would make of the target.
#include "driver/job/program_test/program_test.hpp"

#include "driver/job/program_test/arguments.hpp"
#include "driver/job/program_test/sections.hpp"
#include "driver/launch/dispatch.hpp"
#include "driver/opencl/clang.hpp"
#include "driver/prepare/preparation.hpp"
#include "support/text.hpp"

#include <regex.h>

#include <algorithm>

namespace lanewise::driver {
namespace {

constexpr uint32_t device_group_size = 256;
constexpr uint64_t device_version = 12; // of OpenCL C

Keys with_shared_keys(Keys keys) {
    keys.insert(keys.end(), {"name", "kernel_name", "expect_test_fail", "dimensions", "global_size", "local_size",
                             "global_offset"});
    return keys;
}

Keys extensions_of(const Target& target) {
    Keys names{"cl_khr_byte_addressable_store", "cl_khr_global_int32_base_atomics",
               "cl_khr_global_int32_extended_atomics", "cl_khr_local_int32_base_atomics",
               "cl_khr_local_int32_extended_atomics"};
    if (target.generation == Generation::gfx6)
        names.insert(names.end(), {"cl_khr_fp64", "cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics"});
    return names;
}

bool is_set(const Node* flag) {
    const std::string text = flag ? lower_case(flag->scalar) : "false";
    if (text != "true" && text != "1" && text != "false" && text != "0")
        flag->fail_expecting("true or false");
    return text == "true" || text == "1";
}

bool matches(const Node& pattern, std::string_view text) {
    constexpr size_t longest_pattern = 200;
    regex_t compiled;
    if (pattern.scalar.size() > longest_pattern || pattern.scalar.contains('{') ||
        regcomp(&compiled, pattern.scalar.c_str(), REG_EXTENDED | REG_NOSUB) != 0)
        pattern.fail_expecting("a short regular expression with no counted repeats");
    const bool found = regexec(&compiled, std::string(text).c_str(), 0, nullptr, 0) == 0;
    regfree(&compiled);
    return found;
}

void skip_unless_supported(const Node& config, const Target& target) {
    for (const auto& [key, value] : config.map) {
        const std::string& name = key.scalar;
        if (name == "clc_version_min" && read_count(value, 0, 99) > device_version)
            throw Skipped(value.where(), "this needs a later OpenCL C than 1.2");
        if (name == "need_image_support" && is_set(&value))
            throw Skipped(value.where(), "images are not supported in OpenCL C");
        if (name.ends_with("_regex") && !matches(value, name == "device_regex" ? target.name : "Lanewise"))
            throw Skipped(value.where(), "this is only for '{}'", value.scalar);
        for (const Node& needed : name.starts_with("require_") ? value.list : std::vector<Node>()) {
            if (!std::ranges::contains(extensions_of(target), needed.scalar))
                throw Skipped(needed.where(), "{} does not have {}", target.name, needed.scalar);
        }
    }
}

ShaderSpec shader_of(const ProgramTestText& text, const std::string& path) {
    ShaderSpec shader{text.config.where(), path, ShaderKind::opencl};
    const Node* file = text.config.find("program_source_file");
    if ((file != nullptr) + text.source.has_value() + shader_kind(path).has_value() != 1)
        throw InputError(shader.where, "a test needs exactly one program: the .cl file that it is in, a "
                                       "program_source_file or a [program source]");
    if (file)
        shader.path = read_input_path(*file);
    if (text.source)
        shader.sources = {*text.source};
    const Node* newest = text.config.find("clc_version_max");
    const uint64_t version = std::min(newest ? read_count(*newest, 10, 99) : device_version, device_version);
    shader.clang_options = {std::format("-cl-std=CL1.{}", version % 10)};
    if (const Node* options = text.config.find("build_options"))
        read_options(*options, shader);
    return shader;
}

// A file with no [test] is only built.
struct BuildOnly : Action {
    struct Verdict : Command {
        std::vector<Failure> failures;

        std::vector<std::shared_ptr<const Program>> programs() const override { return {}; }
        Outcome run(sim::Memory& /*memory*/, const sim::Options& /*options*/) const override {
            return {{}, 1, failures};
        }
    };

    ShaderSpec shader;
    bool is_meant_to_fail = false;

    std::shared_ptr<const Command> prepare(Preparation& preparation, size_t /*step*/) const override {
        auto verdict = std::make_shared<Verdict>();
        try {
            load_shader(shader, {.target = preparation.result().target}, preparation.result().seconds);
            if (is_meant_to_fail)
                verdict->failures.push_back({shader.where, "this program is meant not to build, but it does"});
        } catch (const BuildFailure& error) {
            if (!is_meant_to_fail)
                verdict->failures.push_back({error.where(), error.what()});
        }
        return verdict;
    }
};

class TestKeys {
public:
    TestKeys(const Node& test, const Node& config) : test_(test), config_(config) {}

    const Node* find(std::string_view key) const {
        const Node* value = test_.find(key) ? test_.find(key) : config_.find(key);
        return value && lower_case(value->scalar) == "null" ? nullptr : value;
    }

    unsigned dimensions() const {
        return find("dimensions") ? static_cast<unsigned>(read_count(*find("dimensions"), 1, 3)) : 1;
    }

    // The numbers past the test's dimensions do not count.
    Extent extent(std::string_view key, uint32_t least) const {
        Extent sizes{least, least, least};
        const Node* value = find(key);
        if (value && value->list.size() != sizes.size())
            value->fail_expecting("three numbers");
        for (size_t axis = 0; value && axis < dimensions(); ++axis)
            sizes[axis] = static_cast<uint32_t>(read_count(value->list[axis], least, UINT32_MAX));
        return sizes;
    }

private:
    const Node& test_;
    const Node& config_;
};

// The largest that divides the range, axis by axis.
Extent default_group_size(const Extent& global_size) {
    Extent size{};
    uint32_t room = device_group_size;
    for (size_t axis = 0; axis < size.size(); room /= size[axis++]) {
        for (size[axis] = room; global_size[axis] % size[axis] != 0;)
            --size[axis];
    }
    return size;
}

// As piglit does, this leaves out a test whose workgroups the device cannot have.
void add_test(const Node& test, const Node& config, ShaderSpec shader, Job& job) {
    test.refuse_unknown_keys(with_shared_keys({"arg_in", "arg_out"}));
    const TestKeys keys(test, config);
    const Extent global_size = keys.extent("global_size", 1);
    const Extent size = keys.find("local_size") ? keys.extent("local_size", 1) : default_group_size(global_size);
    if (1.0 * size[0] * size[1] * size[2] > device_group_size)
        return;
    auto dispatch = std::make_shared<DispatchSpec>();
    dispatch->group_size = {.kind = Node::Kind::list, .file = test.file, .line = test.line};
    for (size_t axis = 0; axis < size.size(); ++axis) {
        if (global_size[axis] % size[axis] != 0)
            throw InputError(keys.find("local_size")->where(), "the local size must divide the global size");
        dispatch->groups[axis] = global_size[axis] / size[axis];
        dispatch->group_size.list.push_back(scalar_node(std::to_string(size[axis])));
    }
    dispatch->dimensions = keys.dimensions();
    dispatch->global_offset = keys.extent("global_offset", 0);
    if (const Node* name = keys.find("kernel_name")) {
        shader.frontend.entry = name->scalar;
        shader.where = name->where();
    }
    job.steps.push_back({.where = test.where(),
                         .shaders = {std::move(shader)},
                         .action = dispatch,
                         .is_meant_to_fail = is_set(keys.find("expect_test_fail"))});
    dispatch->arguments = read_test_arguments(test, job);
}

}

Job read_program_test(const std::string& path, const std::optional<Target>& target) {
    const ProgramTestText text = read_sections(path);
    text.config.refuse_unknown_keys(
        with_shared_keys({"clc_version_min", "clc_version_max", "platform_regex", "device_regex",
                          "require_platform_extensions", "require_device_extensions", "require_device_features",
                          "need_image_support", "program_source_file", "build_options", "expect_build_fail"}));
    skip_unless_supported(text.config, target.value_or(default_target()));
    if (text.tests.size() > max_steps_in_job)
        throw InputError({path}, "the file passes the limit of {} tests", max_steps_in_job);
    Job job{.path = path};
    const ShaderSpec shader = shader_of(text, path);
    const bool must_not_build = is_set(text.config.find("expect_build_fail"));
    if (text.tests.empty()) {
        auto build = std::make_shared<BuildOnly>();
        build->shader = shader;
        build->is_meant_to_fail = must_not_build;
        job.steps.push_back({.where = shader.where, .action = build});
    } else if (must_not_build) {
        throw InputError(text.tests[0].where(), "a program that is meant not to build can have no tests");
    }
    for (const Node& test : text.tests)
        add_test(test, text.config, shader, job);
    if (job.steps.empty())
        throw Skipped(text.tests[0].where(), "a workgroup can have at most {} invocations", device_group_size);
    return job;
}

}
