// Makes a draw ready: its shaders' start states, its targets and its vertices.

#include "driver/graphics/image_binding.hpp"
#include "driver/graphics/linking.hpp"
#include "driver/graphics/vertex_inputs.hpp"
#include "driver/launch/machine.hpp"
#include "isa/features.hpp"
#include "isa/r600/fetch_shader.hpp"
#include "isa/si/encoding.hpp"

#include <algorithm>
#include <bit>

namespace lanewise::driver {
namespace {

bool has_compressed_export(const Program& program, uint8_t target) {
    if (program.target.generation != Generation::gfx6 || program.interface)
        return false;
    for (std::span<const uint32_t> words = program.code; !words.empty();) {
        const si::Decoded decoded = si::decode(words);
        if (decoded.problem.empty() && decoded.instruction.compressed && decoded.instruction.target == target)
            return true;
        words = words.subspan(decoded.words);
    }
    return false;
}

// With two shaders, these keys give each stage its own.
const Node& for_stage(const Node& node, Stage stage) {
    static const Node none;
    if (!node.find("vertex") && !node.find("fragment"))
        return node;
    node.refuse_unknown_keys({"vertex", "fragment"});
    return node.find(name_of(stage)) ? *node.find(name_of(stage)) : none;
}

class DrawSetup {
public:
    DrawSetup(const DrawSpec& spec, Preparation& preparation, size_t step, Draw& draw)
        : spec_(spec), preparation_(preparation), job_(preparation.result()), number_(step),
          step_(preparation.job().steps[step]), draw_(draw), pipeline_(draw.pipeline = spec.pipeline) {}

    void run() {
        pipeline_.api = job_.api;
        pipeline_.last_vertex_provokes = spec_.last_vertex_provokes.value_or(job_.api == Api::opengl);
        for (size_t index = 0; index < step_.shaders.size(); ++index)
            add_shader(index);
        if (const Draw::Shader* fragment = draw_.shader_of(Stage::fragment))
            add_targets(fragment->program->interface);
        else if (!spec_.colours.empty() || !spec_.depth.is_null())
            throw InputError(spec_.where({"colour", "color", "depth"}, step_),
                             "a draw needs a fragment shader to write to its targets");
        if (const Draw::Shader* vertex = draw_.shader_of(Stage::vertex))
            add_vertices(*vertex->program);
        else if (spec_.count || !spec_.inputs.empty() || !spec_.index_buffer.is_null() || !spec_.exports.is_null())
            throw InputError(spec_.where({"vertices", "indices", "inputs", "exports"}, step_),
                             "'vertices', 'indices', 'inputs' and 'exports' need a vertex shader");
        if (const Draw::Shader* vertex = draw_.shader_of(Stage::vertex);
            spec_.fetch_shader && (!vertex || vertex->program->interface))
            throw InputError(
                spec_.fetch_shader->where,
                "a fetch shader is for a vertex shader in machine code; a compiled one fetches its own 'inputs'");
        link_stages(draw_, spec_, job_.job, step_.where);
    }

private:
    // Code that does not say is the stage that the job gives, or the one that its place in a pair suggests.
    Stage stage_of(const Program& program, size_t index) const {
        Stage stage = program.header.stage;
        if (stage == Stage::compute && !program.interface)
            stage = step_.shaders.size() == 1 ? spec_.stage.value_or(stage)
                    : index == 0              ? Stage::vertex
                                              : Stage::fragment;
        if (stage == Stage::compute || draw_.shader_of(stage) ||
            (step_.shaders.size() == 1 && stage != spec_.stage.value_or(stage)))
            throw InputError(step_.shaders[index].where,
                             "this is a {} shader; a draw takes one vertex shader, one fragment shader, or both{}",
                             name_of(stage), program.interface ? "" : ". `stage` says which machine code is");
        return stage;
    }

    void add_shader(size_t index) {
        Draw::Shader shader{preparation_.program(number_, index)};
        const Stage stage = stage_of(*shader.program, index);
        const Machine& machine = machine_of(shader.program->target);
        if (const std::optional<ShaderInterface>& interface = shader.program->interface) {
            ShaderResources resources = preparation_.place_resources(number_, index);
            if (stage == Stage::vertex) {
                resources.vertex_inputs =
                    bind_vertex_inputs(*interface, spec_, preparation_, spec_.where({"inputs"}, step_));
                vertices_available_ = vertices_in(*interface, resources.vertex_inputs);
            }
            machine.start_compiled_shader(*shader.program, shader.launch, resources, job_.memory);
            for (const SampledImage& each : resources.images)
                images_read_.push_back(interface->images[&each - resources.images.data()].used ? each.image.address
                                                                                               : 0);
        } else {
            shader.program = as_stage(*preparation_.loaded_program(number_, std::nullopt, index), stage);
            for (const Node::Entry& entry : for_stage(spec_.registers, stage).entries("start values by register"))
                machine.start_register(shader.launch, entry, job_);
        }
        draw_.shaders.push_back(std::move(shader));
    }

    // Southern Islands cannot start a pixel wave without barycentric coordinates.
    std::shared_ptr<const Program> as_stage(Program program, Stage stage) const {
        ProgramHeader& header = program.header;
        header.stage = stage;
        apply_resources(program, for_stage(spec_.resources, stage));
        header.pixel_inputs = spec_.pixel_inputs.value_or(header.pixel_inputs);
        if (header.pixel_inputs == 0 && program.target.generation == Generation::gfx6)
            header.pixel_inputs = bit_of(PixelInput::perspective_centre);
        if (stage == Stage::vertex && spec_.fetch_shader)
            program = with_fetch_shader(program, *spec_.fetch_shader);
        return std::make_shared<const Program>(std::move(program));
    }

    Program with_fetch_shader(const Program& vertex_shader, const ShaderSpec& file) const {
        require_feature(vertex_shader.target, Feature::fetch_shaders, file.where);
        const Program fetch_shader = load_shader(file, {.target = vertex_shader.target}, job_.seconds).program;
        if (fetch_shader.target.generation != vertex_shader.target.generation)
            throw InputError(file.where, "'{}' holds code for {}, which {} cannot run", file.path,
                             fetch_shader.target.name, vertex_shader.target.name);
        job_.inputs.push_back(file.path);
        return blaming(file.where,
                       [&] { return r600::with_fetch_shader(vertex_shader, fetch_shader, spec_.semantics); });
    }

    const sim::Image& take_target(const Node& name) {
        const Buffer& buffer = image_named(name, job_);
        const sim::Image& image = *buffer.image;
        if (std::ranges::contains(images_read_, image.address) && !job_.job.has_units)
            throw InputError(name.where(), "a draw cannot both use '{}' in a shader and have it as a target",
                             buffer.name);
        if (std::ranges::contains(targets_, image.address))
            throw InputError(name.where(), "'{}' is already one of the draw's targets", buffer.name);
        targets_.push_back(image.address);
        area_ = area_.within({0, 0, static_cast<int32_t>(image.size[0]), static_cast<int32_t>(image.size[1])});
        return image;
    }

    void clear(const sim::Image& image, const sim::Element& value) {
        Fill& fill = draw_.clears.emplace_back();
        fill.address = image.address;
        fill.bytes = image.level(0).slice_bytes();
        fill.pattern = encode_texel(image.format, value);
    }

    void add_colour(uint8_t location, const Node& name, std::span<const Varying> outputs) {
        const sim::Image& image = take_target(name);
        const bool is_broadcast = std::ranges::contains(outputs, broadcast_colour_name, &Varying::name);
        const uint8_t source = is_broadcast ? 0 : location;
        const auto output = std::ranges::find(outputs, source, &Varying::location);
        if (output != outputs.end() && number_type(output->type) != value_type(image.format) && !job_.job.has_units)
            throw InputError(name.where(), "'{}' has the format {}, but the shader's '{}' holds {}", name.scalar,
                             name_of(image.format), output->name, number_type(output->type).name());
        if (image.format.is_integer() && has_compressed_export(*draw_.shaders.back().program, source))
            throw InputError(name.where(),
                             "'{}' has the integer format {}, but a compressed export is simulated only as half floats",
                             name.scalar, name_of(image.format));
        pipeline_.colours.push_back({image, source});
        if (!spec_.clear.is_null())
            clear(image, read_colour(spec_.clear, image.format));
    }

    void add_targets(const std::optional<ShaderInterface>& interface) {
        for (uint8_t location = 0; const Node& name : spec_.colours) {
            if (!name.is_null())
                add_colour(location, name, interface ? interface->outputs : std::span<const Varying>());
            ++location;
        }
        if (!spec_.depth.is_null()) {
            pipeline_.depth = take_target(spec_.depth);
            if (pipeline_.depth->format != depth_format)
                throw InputError(spec_.depth.where(), "a depth target needs `format: depth`");
            if (spec_.clear_depth)
                clear(*pipeline_.depth, {std::bit_cast<uint32_t>(*spec_.clear_depth)});
        }
        std::for_each(targets_.rbegin(), targets_.rend(), [&](uint64_t address) { job_.note_drawn(address); });
        if (spec_.size)
            area_ =
                area_.within({0, 0, static_cast<int32_t>((*spec_.size)[0]), static_cast<int32_t>((*spec_.size)[1])});
        else if (targets_.empty())
            throw InputError(spec_.where({}, step_), "the draw needs a 'colour' or 'depth' target, or else a 'size'");
        pipeline_.viewport = spec_.viewport.value_or(area_);
        pipeline_.scissor = area_.within(spec_.scissor.value_or(area_));
        if (pipeline_.scissor.is_empty())
            pipeline_.scissor = {};
        pipeline_.tests_early = interface && interface->early_tests;
        if (interface && interface->flips_origin)
            pipeline_.mirrored_height = area_.end_row;
    }

    uint32_t add_indices() {
        const Buffer& buffer = job_.buffer(spec_.index_buffer.text("a buffer's name"), spec_.index_buffer.where());
        const NumberType type = buffer.type.value_or(u32_type);
        if (type.is_real() || type.bytes > 4)
            throw InputError(spec_.index_buffer.where(), "indices are integers of at most 32 bits, not {}",
                             type.name());
        draw_.indices = {buffer.address, type, buffer.is_big_endian};
        return static_cast<uint32_t>(buffer.size / type.bytes);
    }

    void add_vertices(const Program& program) {
        draw_.vertices.geometry = spec_.geometry;
        for (const Node::Entry& entry : spec_.exports.entries("pairs of the form 'export: buffer'"))
            draw_.captures.push_back({find_export(program, entry.key),
                                      job_.buffer(entry.value.text("a buffer's name"), entry.value.where())});
        if (!spec_.geometry.indices.empty())
            return;
        const auto available = spec_.index_buffer.is_null() ? vertices_available_ : add_indices();
        if (!available && !spec_.count)
            throw InputError(spec_.where({}, step_), "the draw needs a number of 'vertices'");
        draw_.first = spec_.first;
        draw_.count = spec_.count ? *spec_.count : *available - std::min(*available, spec_.first);
        if (available && draw_.first + draw_.count > *available)
            throw InputError(spec_.where({"vertices", "first"}, step_),
                             "the draw takes {} vertices, but its {} hold only {}", draw_.first + draw_.count,
                             draw_.indices ? "indices" : "inputs", *available);
        if (uint64_t{draw_.count} * spec_.geometry.instances > max_draw_vertices)
            throw InputError(spec_.where({"instances", "vertices"}, step_),
                             "a draw may have at most {} vertices in all", max_draw_vertices);
    }

    const DrawSpec& spec_;
    Preparation& preparation_;
    PreparedJob& job_;
    const size_t number_;
    const Step& step_;
    Draw& draw_;
    sim::Pipeline& pipeline_;
    sim::Rectangle area_{0, 0, sim::max_image_side, sim::max_image_side};
    std::optional<uint32_t> vertices_available_;
    std::vector<uint64_t> images_read_; // these two by address
    std::vector<uint64_t> targets_;
};

UniformWords size_as_uniform(std::string name, const sim::Image& image) {
    const auto bits = [&](size_t axis) { return std::bit_cast<uint32_t>(static_cast<float>(image.size[axis])); };
    return {.path = std::move(name), .words = {bits(0), bits(1), bits(2)}, .is_optional = true};
}

}

Location DrawSpec::where(std::initializer_list<std::string_view> names, const Step& step) const {
    const auto found = std::ranges::find_first_of(keys, names, {}, &Node::scalar);
    return found != keys.end() ? found->where() : keys.empty() ? step.where : keys[0].where();
}

std::shared_ptr<const Command> DrawSpec::prepare(Preparation& preparation, size_t step) const {
    if ((!registers.is_null() || pixel_inputs) && !preparation.has_bare_code())
        throw InputError(registers.is_null() ? where({"pixel_inputs"}, preparation.job().steps[step])
                                             : registers.where(),
                         "'registers' and 'pixel_inputs' are for machine code");
    auto draw = std::make_shared<Draw>();
    DrawSetup(*this, preparation, step, *draw).run();
    return draw;
}

std::vector<std::string> DrawSpec::resources_named() const {
    std::vector<std::string> names{index_buffer.scalar, depth.scalar};
    for (const Node& colour : colours)
        names.push_back(colour.scalar);
    for (const VertexInput& input : inputs)
        names.push_back(input.buffer);
    for (const Node::Entry& entry : exports.map)
        names.push_back(entry.value.scalar);
    return names;
}

std::vector<UniformWords> DrawSpec::implied_uniforms(const PreparedJob& job) const {
    std::vector<UniformWords> uniforms;
    for (const Buffer& buffer : job.job.has_units ? std::span<const Buffer>() : job.buffers) {
        for (const char* name : picture_size_names) {
            if (buffer.image && !colours.empty() && buffer.name == colours[0].scalar)
                uniforms.push_back(size_as_uniform(name, *buffer.image));
        }
        if (buffer.image && buffer.name.starts_with("iChannel"))
            uniforms.push_back(
                size_as_uniform(std::format("iChannelResolution[{}]", buffer.name.back()), *buffer.image));
    }
    return uniforms;
}

}
