#include "driver/job/yaml_draw.hpp"

#include "driver/data/choices.hpp"
#include "driver/graphics/draw.hpp"

namespace lanewise::driver {
namespace {

using sim::Blend;

constexpr uint32_t max_stride = 2044; // R600's

sim::Rectangle read_rectangle(const Node& node) {
    constexpr int32_t side = sim::max_image_side;
    std::array<int32_t, 4> numbers{};
    if (node.list.size() != numbers.size())
        node.fail_expecting("the four numbers [x, y, width, height]");
    for (size_t n = 0; n < numbers.size(); ++n) {
        const int32_t least = n < 2 ? -side : 1;
        numbers[n] = static_cast<int32_t>(read_number(node.list[n], number_type(ScalarType::i32)));
        if (numbers[n] < least || numbers[n] > side)
            node.list[n].fail_expecting(std::format("{} to {} pixels", least, side));
    }
    const auto [x, y, width, height] = numbers;
    return {x, y, x + width, y + height};
}

Blend::Equation read_equation(const Node& node) {
    if (node.list.size() < 2 || node.list.size() > 3)
        node.fail_expecting("[source's factor, target's factor], and perhaps an operation");
    const auto factor = [](const Node& word) {
        return read_choice<Blend::Factor>(word, {"zero", "one", "source", "one_minus_source", "source_alpha",
                                                 "one_minus_source_alpha", "target", "one_minus_target", "target_alpha",
                                                 "one_minus_target_alpha"});
    };
    Blend::Equation equation{factor(node.list[0]), factor(node.list[1])};
    if (node.list.size() == 3)
        equation.operation =
            read_choice<Blend::Operation>(node.list[2], {"add", "subtract", "reverse_subtract", "min", "max"});
    return equation;
}

std::optional<Blend> read_blend(const Node& node) {
    using enum Blend::Factor;
    if (node.is_list())
        return Blend{read_equation(node), read_equation(node)};
    if (node.is_map()) {
        node.refuse_unknown_keys({"colour", "alpha"});
        const auto part = [&](std::string_view key) {
            return node.find(key) ? read_equation(*node.find(key)) : Blend::Equation{};
        };
        return Blend{part("colour"), part("alpha")};
    }
    constexpr Blend::Equation over{one, one_minus_source_alpha}, sum{one, one};
    constexpr std::optional<Blend> usual[] = {std::nullopt, Blend{{source_alpha, one_minus_source_alpha}, over},
                                              Blend{over, over}, Blend{sum, sum}};
    return usual[read_choice<size_t>(node, {"none", "alpha", "premultiplied", "add"})];
}

uint32_t read_pixel_inputs(const Node& node) {
    uint32_t bits = 0;
    for (const Node& name : node.one_or_more())
        bits |= bit_of(read_choice<PixelInput>(name, {"perspective_sample", "perspective_centre",
                                                      "perspective_centroid", "perspective_pull", "linear_sample",
                                                      "linear_centre", "linear_centroid", "line_stipple", "x", "y", "z",
                                                      "w", "facing", "ancillary", "coverage", "fixed_position"}));
    return bits;
}

void add_input(const Node::Entry& entry, DrawSpec& draw, Step& step) {
    const Node& node = entry.value;
    node.refuse_unknown_keys({"buffer", "format", "offset", "stride", "per_instance"});
    const Node& buffer = node.is_map() && !node.find("buffer") ? entry.key
                         : node.is_map()                       ? *node.find("buffer")
                                                               : node;
    VertexInput input{entry.name(), entry.key.where(), buffer.text("a buffer's name")};
    if (const Node* format = node.find("format"))
        input.format = read_format(*format);
    if (const Node* offset = node.find("offset"))
        input.offset = static_cast<uint32_t>(read_count(*offset, 0, max_buffer_bytes));
    if (const Node* stride = node.find("stride"))
        input.stride = static_cast<uint32_t>(read_count(*stride, 0, max_stride));
    if (const Node* per_instance = node.find("per_instance"); per_instance && read_flag(*per_instance)) {
        input.per_instance = true;
        for (ShaderSpec& shader : step.shaders)
            shader.frontend.per_instance.push_back(input.name);
    }
    draw.inputs.push_back(std::move(input));
}

sim::Topology read_topology(const Node& node) {
    if (lower_case(node.scalar).starts_with("line"))
        throw InputError(node.where(), "lines are not supported");
    return read_choice<sim::Topology>(node, {"triangles", "strip", "fan", "points"});
}

uint32_t read_vertex_count(const Node& node) { return static_cast<uint32_t>(read_count(node, 0, max_draw_vertices)); }

void read_colours(const Node& node, DrawSpec& draw) {
    const std::span<const Node> names = node.one_or_more();
    if (names.size() > max_colour_targets)
        node.fail_expecting(std::format("at most {} targets", max_colour_targets));
    draw.colours.assign(names.begin(), names.end());
}

void read_fetch_shader(const Node& node, DrawSpec& draw) {
    const std::string path = read_input_path(node);
    draw.fetch_shader = {node.where(), path, required_shader_kind(path, node.where())};
    if (is_source(draw.fetch_shader->kind))
        node.fail_expecting("a fetch shader in assembly or as machine words");
}

void read_semantics(const Node& node, DrawSpec& draw) {
    if (node.one_or_more().size() > max_vertex_inputs)
        node.fail_expecting(std::format("at most {} semantics", max_vertex_inputs));
    for (const Node& semantic : node.one_or_more())
        draw.semantics.push_back(static_cast<uint8_t>(read_count(semantic, 0, UINT8_MAX)));
}

struct DrawKey {
    std::string_view name;
    void (*read)(const Node& value, DrawSpec& draw);
};

// clang-format off
constexpr DrawKey draw_keys[] = {
    {"topology",     [](const Node& value, DrawSpec& draw) { draw.geometry.topology = read_topology(value); }},
    {"vertices",     [](const Node& value, DrawSpec& draw) { draw.count = read_vertex_count(value); }},
    {"first",        [](const Node& value, DrawSpec& draw) { draw.first = read_vertex_count(value); }},
    {"instances",    [](const Node& value, DrawSpec& draw) { draw.geometry.instances = read_vertex_count(value); }},
    {"indices",      [](const Node& value, DrawSpec& draw) { draw.index_buffer = value; }},
    {"colour",       read_colours},
    {"color",        read_colours},
    {"depth",        [](const Node& value, DrawSpec& draw) { draw.depth = value; }},
    {"size",         [](const Node& value, DrawSpec& draw) { draw.size = read_extent(value, sim::max_image_side); }},
    {"clear",        [](const Node& value, DrawSpec& draw) { draw.clear = value; }},
    {"clear_depth",  [](const Node& value, DrawSpec& draw) { draw.clear_depth = static_cast<float>(read_real(value)); }},
    {"viewport",     [](const Node& value, DrawSpec& draw) { draw.viewport = read_rectangle(value); }},
    {"scissor",      [](const Node& value, DrawSpec& draw) { draw.scissor = read_rectangle(value); }},
    {"depth_test",   [](const Node& value, DrawSpec& draw) { draw.pipeline.depth_test = read_comparison(value); }},
    {"depth_write",  [](const Node& value, DrawSpec& draw) { draw.pipeline.writes_depth = read_flag(value); }},
    {"blend",        [](const Node& value, DrawSpec& draw) { draw.pipeline.blend = read_blend(value); }},
    {"cull",         [](const Node& value, DrawSpec& draw) {
        draw.pipeline.cull = read_choice<sim::Pipeline::Cull>(value, {"none", "front", "back"}); }},
    {"front",        [](const Node& value, DrawSpec& draw) {
        draw.pipeline.front_is_clockwise = read_choice<bool>(value, {"counter_clockwise", "clockwise"}); }},
    {"provoking",    [](const Node& value, DrawSpec& draw) {
        draw.last_vertex_provokes = read_choice<bool>(value, {"first", "last"}); }},
    {"flat",         [](const Node& value, DrawSpec& draw) {
        for (const Node& name : value.one_or_more()) draw.flat.push_back(name.text("an attribute's number")); }},
    {"interpolants", [](const Node& value, DrawSpec& draw) { draw.interpolants = value; }},
    {"exports",      [](const Node& value, DrawSpec& draw) { draw.exports = value; }},
    {"pixel_inputs", [](const Node& value, DrawSpec& draw) { draw.pixel_inputs = read_pixel_inputs(value); }},
    {"linear",       [](const Node& value, DrawSpec& draw) {
        for (const Node& name : value.one_or_more())
            draw.linear.push_back(name.text("an attribute's number")); }},
    {"input_gprs",   [](const Node& value, DrawSpec& draw) { draw.input_gprs = value; }},
    {"fetch_shader", read_fetch_shader},
    {"semantics",    read_semantics},
};
// clang-format on

// A key that a step only inherits may be meant for other steps.
void refuse_idle_keys(const StepKeys& keys, const DrawSpec& draw) {
    for (const Node::Entry& entry :
         keys.own("draw") ? std::span(keys.own("draw")->map) : std::span<const Node::Entry>()) {
        const std::string& name = entry.name();
        if ((name == "depth_test" || name == "depth_write" || name == "clear_depth") && draw.depth.is_null())
            throw InputError(entry.key.where(), "'{}' does nothing, since the draw has no 'depth' target", name);
        if ((name == "blend" || name == "clear") && draw.colours.empty())
            throw InputError(entry.key.where(), "'{}' does nothing, since the draw has no 'colour' target", name);
    }
}

}

void read_draw(const StepKeys& keys, Step& step) {
    for (const std::string_view key : {"groups", "group_size", "args", "global_offset", "lds", "code_address"}) {
        if (const Node* unused = keys.own(key))
            throw InputError(unused->where(), "'{}' is for a compute shader, not for a draw", key);
    }
    auto draw = std::make_shared<DrawSpec>();
    draw->keys.push_back(keys.copy("draw"));
    for (const Node::Entry& entry : keys.merged("draw")) {
        draw->keys.push_back(entry.key);
        if (const auto* key = std::ranges::find(draw_keys, entry.name(), &DrawKey::name); key != std::end(draw_keys)) {
            key->read(entry.value, *draw);
        } else if (entry.name() == "inputs") {
            for (const Node::Entry& input : entry.value.entries("buffers by the name of the shader's input"))
                add_input(input, *draw, step);
        } else {
            Keys names{"inputs"};
            std::ranges::transform(draw_keys, std::back_inserter(names), &DrawKey::name);
            fail_unknown(entry.key.where(), "key", entry.name(), names);
        }
    }
    refuse_idle_keys(keys, *draw);
    if (const Node* stage = keys.find("stage"); stage && step.shaders.size() == 1)
        step.shaders[0].frontend.stage = draw->stage = read_choice<Stage>(*stage, {"compute", "vertex", "fragment"});
    for (ShaderSpec& shader : step.shaders)
        shader.frontend.base_vertex = draw->index_buffer.is_null() ? draw->first : 0;
    draw->registers = keys.copy("registers");
    draw->resources = keys.copy("resources");
    step.action = std::move(draw);
}

ImageSpec read_image_spec(const Node::Entry& entry) {
    ImageSpec spec{entry.name(), entry.key.where(), entry.value};
    read_set_and_binding(entry.value, spec.set, spec.binding);
    return spec;
}

}
