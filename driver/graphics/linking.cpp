#include "driver/graphics/linking.hpp"

#include "driver/data/choices.hpp"
#include "isa/features.hpp"
#include "isa/r600/encoding.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace lanewise::driver {
namespace {

using Source = sim::Attribute::Source;
using Corners = std::array<sim::Element, 3>;

sim::Element floats(float x, float y, float z = 0) { return std::bit_cast<sim::Element>(std::array{x, y, z, 1.0F}); }

// Machine code has no names, so its attributes and parameters stand at the locations of their numbers.
std::vector<Varying> numbered_varyings(size_t count) {
    std::vector<Varying> varyings;
    for (uint32_t location = 0; location < count; ++location)
        varyings.push_back({.location = location});
    return varyings;
}

// Where attributes take up GPRs, their number decides where the position is.
size_t parameters_exported(const Program& vertex_shader) {
    if (!has_feature(vertex_shader.target.generation, Feature::input_gprs))
        return max_parameters;
    if (vertex_shader.interface)
        return vertex_shader.interface->outputs.size();
    constexpr uint8_t parameter_type = 2;
    size_t count = 0;
    for (const r600::CfInstruction& cf : r600::decode(vertex_shader.code, vertex_shader.target.generation).code) {
        if (info(cf.op).format == r600::CfFormat::export_ && cf.type == parameter_type)
            count = std::max<size_t>(count, cf.array_base + cf.burst_count + 1);
    }
    return std::min<size_t>(count, max_parameters);
}

// Puts the numbered attributes in another order, and others among them.
void choose_input_gprs(const Node& choices, const Draw::Shader* fragment, std::vector<sim::Attribute>& attributes) {
    if (!fragment || fragment->program->interface)
        throw InputError(choices.where(), "'input_gprs' is for a fragment shader in machine code");
    require_feature(fragment->program->target, Feature::input_gprs, choices.where());
    if (choices.one_or_more().size() > max_parameters)
        choices.fail_expecting(std::format("at most {} inputs", max_parameters));
    const std::vector<sim::Attribute> numbered = std::exchange(attributes, {});
    for (const Node& choice : choices.one_or_more()) {
        if (choice.is_scalar() && !numbered.empty() && choice.scalar.find_first_of("0123456789") == 0) {
            attributes.push_back(numbered[read_count(choice, 0, numbered.size() - 1)]);
            continue;
        }
        constexpr std::array sources{Source::position, Source::facing, Source::point_coordinate, Source::primitive_id};
        attributes.push_back({.source = sources.at(read_choice<size_t>(
                                  choice, {"position", "facing", "point_coordinate", "primitive_id"})),
                              .is_linear = true});
    }
}

sim::Attribute attribute_for(const Varying& input, std::span<const Varying> outputs) {
    if (input.name == point_coordinate_name || input.name == primitive_id_name)
        return {input.name == primitive_id_name ? Source::primitive_id : Source::point_coordinate};
    for (const Varying& output : outputs) {
        if (input.location && output.location ? input.location == output.location : input.name == output.name)
            return {Source::parameter, static_cast<uint8_t>(&output - outputs.data()),
                    input.interpolation == Varying::Interpolation::flat};
    }
    return {Source::none};
}

// Vulkan lets an output have components to spare. Machine code has neither names nor types.
void check_types_match(const Varying& input, const Varying& output, const Location& where) {
    if (!input.name.empty() && !output.name.empty() &&
        (input.type != output.type || input.components > output.components))
        throw InputError(where, "the fragment shader reads '{}' as {} x {}, but the vertex shader writes {} x {}",
                         input.name, input.numbers(), number_type(input.type).name(), output.numbers(),
                         number_type(output.type).name());
}

sim::Element read_wide_numbers(const Node& node, const Varying& input) {
    if (node.list.size() > 2)
        node.fail_expecting(std::format("up to two numbers; the next two go by the name '{}.zw'", input.name));
    std::array<uint64_t, 2> numbers{};
    for (size_t n = 0; const Node& item : node.is_list() ? std::span(node.list) : std::span(&node, 1))
        numbers.at(n++) = read_number(item, number_type(input.type));
    return std::bit_cast<sim::Element>(numbers);
}

// One value, or those at the viewport's first corner and at the ends of its first row and its first column.
Corners read_corners(const Node& node, const Varying& input) {
    if (bytes_in(input.type) == 8) {
        const sim::Element value = read_wide_numbers(node, input);
        return {value, value, value};
    }
    const sim::ElementFormat format = *format_holding(number_type(input.type), 4, true);
    if (node.list.empty() || !node.list[0].is_list())
        return {read_colour(node, format), read_colour(node, format), read_colour(node, format)};
    if (node.list.size() != 3 || format.is_integer())
        node.fail_expecting("one value, or for floats one at each of three corners");
    Corners corners{read_colour(node.list[0], four_floats)};
    for (const size_t corner : {1, 2}) {
        for (size_t n = 0; const uint32_t bits : read_colour(node.list[corner], four_floats)) {
            corners[corner][n] =
                std::bit_cast<uint32_t>(2 * std::bit_cast<float>(bits) - std::bit_cast<float>(corners[0][n]));
            ++n;
        }
    }
    return corners;
}

// The triangle is twice the viewport's size, so no edge crosses it. Inputs that are not given run from 0 to 1.
void cover_viewport(Draw& draw, const DrawSpec& spec, std::span<const Varying> inputs) {
    sim::Vertices& vertices = draw.vertices;
    vertices.geometry = {.indices = {0, 1, 2}};
    vertices.per_instance = 3;
    vertices.parameters = static_cast<uint32_t>(inputs.size());
    vertices.reset();
    const auto set = [&](unsigned target, const Corners& corners) {
        for (size_t vertex = 0; vertex < corners.size(); ++vertex)
            vertices.set(vertex, target, corners[vertex]);
    };
    const float z = draw.pipeline.api == Api::opengl ? 0 : 0.5F;
    set(export_target::position, {floats(-1, -1, z), floats(3, -1, z), floats(-1, 3, z)});
    std::vector<std::string_view> names;
    for (unsigned slot = 0; slot < inputs.size(); ++slot) {
        const Varying& input = inputs[slot];
        const Node* given = !spec.interpolants.is_list() ? spec.interpolants.find(input.name)
                            : input.location.value_or(slot) < spec.interpolants.list.size()
                                ? &spec.interpolants.list[input.location.value_or(slot)]
                                : nullptr;
        set(export_target::first_parameter + slot,
            given ? read_corners(*given, input) : Corners{floats(0, 0), floats(2, 0), floats(0, 2)});
        names.push_back(input.name);
    }
    spec.interpolants.refuse_unknown_keys(names);
    draw.pipeline.front_is_clockwise = draw.pipeline.api == Api::vulkan;
    draw.pipeline.last_vertex_provokes = false;
}

}

void link_stages(Draw& draw, const DrawSpec& spec, const Job& job, const Location& where) {
    const Draw::Shader *vertex = draw.shader_of(Stage::vertex), *fragment = draw.shader_of(Stage::fragment);
    std::vector<Varying> inputs, outputs;
    if (vertex)
        outputs = vertex->program->interface ? vertex->program->interface->outputs : numbered_varyings(max_parameters);
    if (fragment)
        inputs =
            fragment->program->interface ? fragment->program->interface->inputs
                                         : numbered_varyings(vertex ? parameters_exported(*vertex->program)
                                                                    : std::min<size_t>(spec.interpolants.list.size(),
                                                                                       max_parameters));
    if (vertex && !spec.interpolants.is_null())
        throw InputError(spec.interpolants.where(),
                         "'interpolants' stand in for a vertex shader, and this draw has one");
    draw.vertices.parameters = static_cast<uint32_t>(outputs.size());
    if (!vertex)
        cover_viewport(draw, spec, outputs = inputs);
    for (const Varying& input : inputs) {
        sim::Attribute& attribute = draw.pipeline.attributes.emplace_back(attribute_for(input, outputs));
        attribute.is_flat |= std::ranges::any_of(spec.flat, [&](const std::string& name) {
            return name == input.name || (input.location && name == std::to_string(*input.location));
        });
        attribute.is_linear = input.interpolation == Varying::Interpolation::linear ||
                              (input.location && std::ranges::contains(spec.linear, std::to_string(*input.location)));
        if (attribute.source == Source::none && !input.name.empty() && !job.has_spare_resources)
            throw InputError(where, "the fragment shader reads '{}', but the vertex shader does not write it",
                             input.name);
        if (attribute.source == Source::parameter && !job.has_spare_resources)
            check_types_match(input, outputs[attribute.parameter], where);
    }
    if (!spec.linear.empty() && (!fragment || fragment->program->interface ||
                                 !has_feature(fragment->program->target.generation, Feature::input_gprs)))
        throw InputError(
            where, "'linear' is for a fragment shader in R600's or R700's machine code; others choose for themselves");
    if (!spec.input_gprs.is_null())
        choose_input_gprs(spec.input_gprs, fragment, draw.pipeline.attributes);
}

uint8_t find_export(const Program& vertex_shader, const Node& name) {
    std::vector<std::pair<std::string, unsigned>> known{{"gl_Position", export_target::position},
                                                        {"gl_PointSize", export_target::point_size}};
    const auto& interface = vertex_shader.interface;
    for (unsigned n = 0; n < 4; ++n)
        known.emplace_back(std::format("pos{}", n), export_target::position + n);
    for (unsigned n = 0; n < (interface ? interface->outputs.size() : max_parameters); ++n)
        known.emplace_back(interface ? interface->outputs[n].name : std::format("param{}", n),
                           export_target::first_parameter + n);
    std::vector<std::string_view> names;
    for (const auto& [each, target] : known) {
        if (each == name.scalar)
            return static_cast<uint8_t>(target);
        names.push_back(each);
    }
    fail_unknown(name.where(), "export", name.scalar, names);
}

}
