#include "cli/options.hpp"

#include "driver/run/moment.hpp"
#include "driver/wording.hpp"

namespace lanewise::cli {
namespace {

using namespace driver;

std::pair<std::string, std::string> name_and_value(const std::string& text, std::string_view option) {
    const size_t equals = text.find('=');
    if (equals == text.npos)
        throw InputError({}, "{} takes NAME=VALUE, not '{}'", option, text);
    return {text.substr(0, equals), text.substr(equals + 1)};
}

// As a job would have it: a list if it has a separator. Errors about it name the option.
Node option_node(std::string_view option, std::string_view text, char separator = '\0') {
    Node node{.kind = Node::Kind::scalar, .scalar = std::string(text), .file = std::make_shared<std::string>(option)};
    for (size_t at = 0; text.contains(separator) && at <= text.size(); at += node.list.back().scalar.size() + 1) {
        node.kind = Node::Kind::list;
        node.list.push_back(option_node(option, text.substr(at, text.find(separator, at) - at)));
    }
    return node;
}

// As in a job, but a list needs no brackets of its own.
Node list_or_map(std::string_view option, std::string_view text) {
    const bool is_enclosed = text.starts_with('[') || text.starts_with('{');
    return *parse_document(std::format("v: {}", is_enclosed ? std::string(text) : std::format("[{}]", text)),
                           std::string(option))
                .find("v");
}

std::vector<Node::Entry> option_entries(std::string_view option, std::span<const std::string> texts, bool takes_lists) {
    std::vector<Node::Entry> entries;
    for (const std::string& text : texts) {
        const auto [name, value] = name_and_value(text, option);
        entries.push_back({option_node(option, name), takes_lists && value.find_first_of(",[{") != value.npos
                                                          ? list_or_map(option, value)
                                                          : option_node(option, value)});
    }
    return entries;
}

// Those that decide what code runs, and what is found in it.
std::string debug_options(const Arguments& arguments) {
    std::string text = arguments.optimisation == 0 ? " -O0" : "";
    const auto add = [&](std::string_view option, std::span<const std::string> values) {
        for (const std::string& value : values)
            text += value.empty() ? "" : std::format(" {} {}", option, quoted_for_shell(value));
    };
    add("--target", {&arguments.target, 1});
    add("--entry", {&arguments.entry, 1});
    add("-D", arguments.defines);
    add("-U", arguments.undefines);
    add("-I", arguments.include_folders);
    add("--constant", arguments.constants);
    text += arguments.use_dx_layout ? " --fvk-use-dx-layout" : "";
    add("--without", arguments.without);
    if (arguments.max_registers)
        text += std::format(" --max-registers {}", *arguments.max_registers);
    add("--uniform", arguments.uniforms);
    add("--image", arguments.images);
    add("--picture", {&arguments.size, 1});
    add("--check", {&arguments.check, arguments.check == "default" ? 0U : 1U});
    add("--max-steps", {&arguments.max_steps, 1});
    return text;
}

// Each option of timing turns it on.
TimingOptions timing_options(const Arguments& arguments) {
    TimingOptions options{.profiles = arguments.profile, .traces = !arguments.trace.empty()};
    if (!arguments.machine.empty())
        options.chip_changes.push_back(option_node("--machine", arguments.machine));
    if (!arguments.settings.empty()) {
        Node& settings = options.chip_changes.emplace_back(option_node("--set", ""));
        settings.kind = Node::Kind::map;
        settings.map = option_entries("--set", arguments.settings, false);
    }
    options.is_on = arguments.timing || options.profiles || options.traces || !arguments.pixel_costs.empty() ||
                    !options.chip_changes.empty();
    return options;
}

}

compiler::FrontendOptions frontend_options(const Arguments& arguments) {
    compiler::FrontendOptions options{arguments.entry, arguments.defines, arguments.undefines,
                                      arguments.include_folders};
    options.use_dx_layout = arguments.use_dx_layout;
    for (const std::string& constant : arguments.constants) {
        const auto [name, value] = name_and_value(constant, "--constant");
        options.constants.push_back({name, value});
    }
    return options;
}

compiler::Options compiler_options(const Arguments& arguments) {
    return {.target = arguments.target.empty() ? default_target() : find_target(arguments.target),
            .optimise = arguments.optimisation > 0,
            .without = arguments.without,
            .dump = arguments.dump,
            .validate = arguments.validate,
            .max_registers = arguments.max_registers.value_or(compiler::Options().max_registers)};
}

PrepareOptions prepare_options(const Arguments& arguments) {
    PrepareOptions options{.frontend = frontend_options(arguments), .compiler = compiler_options(arguments)};
    if (!arguments.target.empty())
        options.target = options.compiler.target;
    options.uniforms = option_entries("--uniform", arguments.uniforms, true);
    options.images = option_entries("--image", arguments.images, false);
    if (!arguments.size.empty())
        options.size = read_extent(option_node("--size", arguments.size, 'x'), sim::max_image_side);
    options.output = arguments.output;
    options.output_folder = arguments.output_folder;
    return options;
}

RunOptions run_options(const Arguments& arguments) {
    RunOptions options{.warnings_are_errors = arguments.werror, .show = arguments.show};
    options.timing = timing_options(arguments);
    options.lists_unexecuted = arguments.unexecuted;
    options.debug_options = debug_options(arguments);
    sim::Options& simulator = options.simulator;
    for (const std::string& wave : arguments.logged_waves)
        simulator.log.choices.push_back(read_wave_choice(wave));
    simulator.check = arguments.check == "none"  ? sim::CheckLevel::none
                      : arguments.check == "all" ? sim::CheckLevel::all
                                                 : sim::CheckLevel::standard;
    simulator.threads = arguments.threads;
    for (const std::string& rule : arguments.allow)
        simulator.allowed.push_back(read_rule(rule, {}));
    if (!arguments.max_steps.empty())
        simulator.max_steps = blaming({"--max-steps"}, [&] { return parse_count(arguments.max_steps, 1, INT64_MAX); });
    return options;
}

}
