#include "driver/job/bare_job.hpp"

#include "driver/graphics/draw.hpp"
#include "driver/graphics/formats.hpp"
#include "driver/launch/dispatch.hpp"

namespace lanewise::driver {
namespace {

constexpr Extent usual_size{640, 360, 1};
constexpr const char* picture_name = "picture";

Node number(uint64_t value) { return scalar_node(std::to_string(value)); }

// Each array gets one element for each invocation of a workgroup.
void invent_buffers(Job& job, const ShaderInterface& interface, const Extent& group) {
    for (size_t slot = 0; slot < interface.blocks.size(); ++slot) {
        const Block& block = interface.blocks[slot];
        if (block.kind != Block::Kind::storage || !is_used(block) || bind_buffers(interface, job.buffers, {})[slot])
            continue;
        Node contents{.kind = Node::Kind::map};
        if (open_array(block.layout))
            contents.map.push_back({scalar_node("count"), number(uint64_t{group[0]} * group[1] * group[2])});
        const auto binding = block.has_binding ? std::optional(block.binding) : std::nullopt;
        job.buffers.push_back({preferred_name(interface, slot), {job.path}, contents, binding, block.set});
    }
}

void invent_image(Job& job, const std::string& name, const Extent& size, const std::string& format = "") {
    const Node sides{.kind = Node::Kind::list, .list = {number(size[0]), number(size[1])}};
    Node keys{.kind = Node::Kind::map, .map = {{scalar_node("size"), sides}}};
    if (!format.empty())
        keys.map.push_back({scalar_node("format"), scalar_node(format)});
    if (!std::ranges::contains(job.images, name, &ImageSpec::name))
        job.images.push_back({name, {job.path}, keys});
}

// The picture takes the output with the lowest location.
void invent_draw(Job& job, const Program& program, const Extent& size) {
    const Varying shown = program.interface && !program.interface->outputs.empty()
                              ? std::ranges::min(program.interface->outputs, {}, &Varying::location)
                              : Varying{};
    invent_image(job, picture_name, size, name_of(target_format_for(shown.type)));
    auto draw = std::make_shared<DrawSpec>();
    draw->colours.resize(shown.location.value_or(0));
    draw->colours.push_back(scalar_node(picture_name));
    job.steps[0].action = draw;
}

}

Job bare_job(const std::string& path, ShaderKind kind) {
    const Step step{.where = {path}, .shaders = {{{path}, path, kind}}, .action = std::make_shared<DispatchSpec>()};
    return {.path = path, .is_bare = true, .zeroes_uniforms = true, .steps = {step}};
}

void invent_resources(Job& job, const Program& program, std::optional<Extent> size) {
    const Extent group = program.header.group_size.value_or(Extent{wave_size, 1, 1}),
                 pixels = size.value_or(usual_size);
    if (program.header.stage == Stage::vertex)
        throw InputError({job.path}, "a vertex shader needs a job to give it vertices; `lanewise init` prints one");
    if (program.interface)
        invent_buffers(job, *program.interface, group);
    for (const ImageBinding& image : program.interface ? program.interface->images : std::vector<ImageBinding>()) {
        if (!image.written || image.dimension != ImageBinding::Dimension::two)
            continue;
        invent_image(job, image.name, pixels);
        auto covering = std::make_shared<DispatchSpec>();
        covering->groups = {(pixels[0] + group[0] - 1) / group[0], (pixels[1] + group[1] - 1) / group[1], 1};
        job.steps[0].action = covering;
    }
    if (program.header.stage == Stage::fragment)
        invent_draw(job, program, pixels);
}

}
