#include "driver/prepare/preparation.hpp"

#include "driver/data/choices.hpp"
#include "driver/graphics/image_binding.hpp"
#include "driver/job/bare_job.hpp"
#include "driver/paths.hpp"
#include "driver/prepare/aliases.hpp"
#include "driver/prepare/outputs.hpp"
#include "driver/prepare/overrides.hpp"
#include "driver/prepare/pointers.hpp"
#include "driver/run/expectations.hpp"
#include "isa/features.hpp"
#include "isa/object/code_object.hpp"
#include "simulator/descriptor.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace lanewise::driver {
namespace {

// Steps that agree on this share one compilation.
std::vector<std::string> identity_of(const ShaderSpec& shader) {
    const compiler::FrontendOptions& frontend = shader.frontend;
    std::vector<std::string> words{
        shader.path, shader.kind == ShaderKind::source ? frontend.entry : "", join(shader.clang_options, "\n"),
        std::string(frontend.stage ? name_of(*frontend.stage) : ""), std::to_string(frontend.base_vertex)};
    for (const auto* list : {&frontend.defines, &frontend.undefines, &frontend.include_folders, &frontend.per_instance,
                             &frontend.resource_names})
        words.push_back(join(*list, "\n"));
    for (const auto& dimension : frontend.channel_dimensions)
        words.push_back(dimension ? std::to_string(std::to_underlying(*dimension)) : "");
    words.emplace_back(frontend.use_dx_layout ? "-fvk-use-dx-layout" : "");
    for (const auto& constant : frontend.constants)
        words.push_back(constant.name_or_id + "=" + constant.value);
    for (const compiler::GlslSource& source : shader.sources)
        words.push_back(std::format("{}:{}", source.path, source.lines_before));
    return words;
}

// NumPy makes 64-bit arrays unless told otherwise, and a shader would read one as twice as many wrong numbers.
void refuse_wide_numbers(const BufferSpec& spec, const Contents& contents, const Field& layout) {
    const std::optional<NumberType> wanted = common_type(layout);
    const Field* array = open_array(layout);
    const bool holds_pairs = wanted && !wanted->is_real() && array && array->stride % 8 == 0;
    if (contents.type && contents.type->bytes == 8 && wanted && wanted->bytes != 8 && !holds_pairs &&
        (wanted->is_real() || !contents.file.empty())) {
        throw InputError(spec.where,
                         "'{}' holds {} values, but the shader reads {}; convert them, as NumPy's astype() does",
                         spec.name, contents.type->name(), wanted->name());
    }
}

// The library's caller gives typed values, which no job has described. Bytes stand for any type.
void check_caller_array(const BufferSpec& spec, const Contents& contents, const Field& layout) {
    const std::optional<NumberType> expected = common_type(layout);
    if (!std::holds_alternative<Contents>(spec.contents) || !contents.array || contents.array->is_type_explicit ||
        !expected)
        return;
    if (!is_value_preserved(contents.array->type, contents.bytes, *expected))
        throw InputError(spec.where,
                         "'{}' holds {} values, but the shader reads {}; convert them, or pass std::as_bytes() of them",
                         spec.name, contents.array->type.name(), expected->name());
}

// A Shadertoy shader does not declare its channels, so their images decide the sampler types.
void set_channel_dimensions(Job& job) {
    using enum ImageBinding::Dimension;
    for (Step& step : job.steps) {
        compiler::ChannelDimensions dimensions;
        for (size_t index = 0; index < dimensions.size(); ++index) {
            const std::string channel = std::format("iChannel{}", index);
            const Node* renamed = step.bind.find(channel);
            const auto image = std::ranges::find(job.images, renamed ? renamed->scalar : channel, &ImageSpec::name);
            const Node* keys = image == job.images.end() ? nullptr : std::get_if<Node>(&image->contents);
            if (!keys)
                continue;
            const std::string kind = keys->find("kind") ? lower_case(keys->find("kind")->scalar) : "2d";
            dimensions[index] = kind == "cube" ? cube : kind == "3d" ? three : two;
        }
        for (ShaderSpec& shader : step.shaders)
            shader.frontend.channel_dimensions = dimensions;
    }
}

// An OpenCL C file may have been compiled for one other kernel alone.
bool is_missing_kernel(const Program& program, const ShaderSpec& shader) {
    return shader.kind == ShaderKind::opencl && !shader.frontend.entry.empty() &&
           !std::ranges::contains(program.object->kernels, shader.frontend.entry, &object::Kernel::name);
}

void refuse_printf(const Program& program, const std::string& path) {
    if (program.object && std::ranges::contains(program.object->file.symbols, "__printf_alloc", &object::Symbol::name))
        throw InputError({path}, "printf is not supported; store the values in a buffer instead");
}

// A raw file's bytes are in that order already. Numbers from anywhere else are put into it.
void set_byte_order(const Node& order, Contents& contents, Buffer& buffer, const Target& target) {
    buffer.is_big_endian = read_choice<bool>(order, {"little", "big"});
    if (!buffer.is_big_endian)
        return;
    require_feature(target, Feature::byte_swapping, order.where());
    if (buffer.layout || !contents.type)
        throw InputError(order.where(),
                         "a big-endian buffer needs a 'type', and can be read by fetches but not as a block");
    const bool is_raw = !contents.file.empty() && !contents.array;
    if (!is_raw)
        reverse_byte_order(contents.bytes, *contents.type);
}

}

PreparedJob Preparation::run() {
    apply_overrides(result_.job, options_);
    set_channel_dimensions(result_.job);
    result_.inputs.push_back(job().path);
    result_.inputs.push_back(job().machine.scalar);
    load_shaders();
    if (job().is_bare)
        invent_resources(result_.job, *program(0, 0), options_.size);
    choose_api();
    const bool may_be_written = has_bare_code();
    for (const BufferSpec& spec : job().buffers)
        result_.buffers.push_back({.name = spec.name, .written = may_be_written});
    for (size_t step = 0; step < uses_.size(); ++step) {
        for (size_t shader = 0; shader < uses_[step].size(); ++shader)
            bind(step, shader);
    }
    refuse_unbound_buffers();
    place_buffers();
    place_images();
    for (size_t index = 0; index < job().buffers.size(); ++index)
        write_pointers(job().buffers[index].pointers, result_.buffers[index], result_);
    pack_uniforms();
    for (size_t step = 0; step < uses_.size(); ++step)
        add_step(step);
    read_expectations(job().expect, result_.expectations);
    std::erase(result_.inputs, "");
    place_outputs(result_, options_);
    return std::move(result_);
}

// With no target given, an object or assembly says which chip it is for.
void Preparation::load_shaders() {
    result_.target = options_.target.value_or(job().target.value_or(default_target()));
    const ShaderSpec* last = nullptr;
    for (const Step& step : job().steps) {
        std::vector<Use>& uses = uses_.emplace_back();
        for (const ShaderSpec& shader : step.shaders) {
            const Target& target = uses.emplace_back(Use{load(shader)}).program->target;
            if (last && target.generation != result_.target.generation)
                throw InputError(
                    shader.where,
                    "'{}' gives code for {}, but '{}' for {}; a job runs on one chip, which 'target' names",
                    shader.path, target.name, last->path, result_.target.name);
            result_.target = target;
            last = &shader;
        }
    }
}

// A shader that could be for only one API decides. Failing that, OpenGL wins, since old versions are never Vulkan's.
void Preparation::choose_api() {
    std::pair<bool, Api> best{false, Api::vulkan};
    for (size_t step = 0; step < uses_.size(); ++step) {
        for (const Use& use : job().steps[step].action->draws() ? uses_[step] : std::span<const Use>()) {
            if (use.program->interface)
                best = std::max(best, {!use.interface().api_is_guessed, use.interface().api});
        }
    }
    result_.api = job().api.value_or(best.second);
}

const ShaderInterface& Preparation::Use::interface() const {
    static const ShaderInterface none;
    return program->interface ? *program->interface : none;
}

std::shared_ptr<const Program> Preparation::load(const ShaderSpec& shader) {
    std::shared_ptr<const Program>& program = programs_[identity_of(shader)];
    if (program && !is_missing_kernel(*program, shader))
        return program;
    const std::optional<Target> target = options_.target ? options_.target : job().target;
    compiler::Options compiling = options_.compiler;
    compiling.target = target.value_or(default_target());
    Program loaded = load_shader(shader, compiling, result_.seconds).program;
    if (shader.kind == ShaderKind::opencl && (!loaded.object || loaded.object->kernels.empty()))
        throw InputError({shader.path}, "there is no kernel in this file");
    refuse_printf(loaded, shader.path);
    if (loaded.code.empty())
        throw InputError({shader.path}, "there is no code in this file");
    if (target && target->generation != loaded.target.generation)
        throw InputError(shader.where, "'{}' holds code for {}, which {} cannot run", shader.path, loaded.target.name,
                         target->name);
    loaded.target = target.value_or(loaded.target);
    result_.inputs.push_back(shader.path);
    result_.inputs.append_range(loaded.debug.files);
    return program = std::make_shared<const Program>(std::move(loaded));
}

// R600 code cannot read itself, so there only an object has to be in memory.
std::shared_ptr<const Program> Preparation::loaded_program(size_t step, std::optional<uint64_t> address,
                                                           size_t shader) {
    const std::shared_ptr<const Program> stored = program(step, shader);
    const Location& where = job().steps[step].where;
    std::shared_ptr<const Program>& loaded = loaded_[{stored.get(), address}];
    if (loaded || (stored->target.generation != Generation::gfx6 && !stored->object && !address))
        return loaded ? loaded : stored;
    const auto [size, alignment] = object::size_and_alignment(*stored);
    if (address.value_or(0) % alignment != 0)
        throw InputError(where, "this code must lie at a multiple of {}, not at {:#x}", alignment, *address);
    // A wide scalar load of the last constant may read past it.
    const uint64_t padding = address ? 0 : 64;
    const uint64_t start = add_memory("the program", std::string(size + padding, '\0'), where, address);
    const std::array scratch = sim::BufferDescriptor::scratch().words;
    object::Loaded result = blaming({job().steps[step].shaders[shader].path},
                                    [&] { return object::load(*stored, start, {scratch[0], scratch[1]}); });
    std::ranges::copy(result.image, result_.memory.bytes(start).begin());
    return loaded = std::make_shared<const Program>(std::move(result.program));
}

void Preparation::bind(size_t step, size_t shader) {
    Use& use = uses_[step][shader];
    const ShaderInterface& interface = use.interface();
    Node renames = job().steps[step].bind;
    std::erase_if(renames.map, [&](const Node::Entry& entry) {
        return !has_block(interface, entry.name()) && std::ranges::any_of(uses_[step], [&](const Use& other) {
            return has_block(other.interface(), entry.name()) ||
                   std::ranges::contains(other.interface().images, entry.name(), &ImageBinding::name);
        });
    });
    use.bindings = bind_buffers(interface, job().buffers, renames);
    if (const std::vector<size_t> slots = find_aliases(interface, use.bindings); !slots.empty())
        use.program = std::make_shared<const Program>(
            compile_with_aliases(job().steps[step].shaders[shader], *use.program, slots, options_.compiler));
    for (size_t slot = 0; slot < interface.blocks.size(); ++slot) {
        if (const std::optional<size_t> index = use.bindings[slot]) {
            Buffer& buffer = result_.buffers[*index];
            buffer.layout = buffer.layout.value_or(interface.blocks[slot].layout);
            buffer.written |= interface.blocks[slot].written;
        }
    }
}

bool Preparation::has_bare_code() const {
    return std::ranges::any_of(programs_, [](const auto& entry) { return !entry.second->interface; });
}

bool Preparation::has_kernels() const {
    return std::ranges::any_of(
        programs_, [](const auto& entry) { return entry.second->object && !entry.second->object->kernels.empty(); });
}

// A vertex shader's input takes the buffer of its name without being told.
bool Preparation::is_named_by_a_step(const std::string& name) const {
    const auto has_input = [&](const Use& use) {
        return use.program->header.stage == Stage::vertex &&
               (std::ranges::contains(use.interface().unused_inputs, name) ||
                std::ranges::any_of(use.interface().inputs,
                                    [&](const Varying& input) { return is_path_of(name, input.name); }));
    };
    for (size_t step = 0; step < uses_.size(); ++step) {
        if (std::ranges::contains(job().steps[step].action->resources_named(), name) ||
            std::ranges::any_of(uses_[step], has_input))
            return true;
    }
    return false;
}

void Preparation::refuse_unbound_buffers() const {
    if (has_bare_code() || job().has_spare_resources)
        return;
    const auto unbound = std::ranges::find_if(
        result_.buffers, [&](const Buffer& buffer) { return !buffer.layout && !is_named_by_a_step(buffer.name); });
    if (unbound == result_.buffers.end())
        return;
    const BufferSpec& spec = job().buffers[static_cast<size_t>(unbound - result_.buffers.begin())];
    if (spec.binding)
        throw InputError(spec.where, "no block has set {} and binding {}", spec.set, *spec.binding);
    std::vector<std::string_view> names;
    for (const auto& [identity, program] : programs_) {
        for (const Block& block : program->interface->blocks)
            names.append_range(names_of(block));
    }
    if (names.empty())
        throw InputError(spec.where, "the shader names no blocks; bind '{}' by its 'binding'", spec.name);
    throw InputError(spec.where, "the shader has no block '{}'; did you mean '{}'?", spec.name,
                     nearest_name(spec.name, names));
}

// Those with an address go first, so that no other takes it.
void Preparation::place_buffers() {
    for (const bool fixed : {true, false}) {
        for (size_t index = 0; index < result_.buffers.size(); ++index) {
            if (job().buffers[index].address.has_value() == fixed)
                place(result_.job.buffers[index], result_.buffers[index]);
        }
    }
}

void Preparation::place(BufferSpec& spec, Buffer& buffer) {
    Contents contents = blaming(spec.where, [&] {
        const Node* node = std::get_if<Node>(&spec.contents);
        return node ? read_contents(*node, {.name = spec.name, .layout = buffer.layout ? &*buffer.layout : nullptr})
                    : std::move(std::get<Contents>(spec.contents));
    });
    if (buffer.layout) {
        refuse_wide_numbers(spec, contents, *buffer.layout);
        check_caller_array(spec, contents, *buffer.layout);
    }
    result_.inputs.push_back(contents.file);
    buffer.type = contents.type;
    buffer.array = contents.array;
    buffer.is_from_file = !contents.file.empty();
    buffer.size = contents.bytes.size();
    if (const Node* node = std::get_if<Node>(&spec.contents); node && node->find("byte_order"))
        set_byte_order(*node->find("byte_order"), contents, buffer, result_.target);
    buffer.address = add_memory(spec.name, std::move(contents.bytes), spec.where, spec.address);
}

const ImageBinding* Preparation::declaration_of(const ImageSpec& spec) const {
    for (size_t step = 0; step < uses_.size(); ++step) {
        for (const Use& use : uses_[step]) {
            for (const ImageBinding& binding : use.interface().images) {
                if (is_meant_for(spec, binding, job().steps[step].bind))
                    return &binding;
            }
        }
    }
    return nullptr;
}

void Preparation::place_images() {
    for (ImageSpec& spec : result_.job.images) {
        if (std::ranges::contains(result_.buffers, spec.name, &Buffer::name))
            throw InputError(spec.where, "'{}' is already the name of a buffer", spec.name);
        const Node* node = std::get_if<Node>(&spec.contents);
        const ImageBinding* declared = node ? declaration_of(spec) : nullptr;
        if (node && !declared && !has_bare_code() && !is_named_by_a_step(spec.name))
            throw InputError(spec.where, "no shader declares the image '{}', and no draw has it as a target",
                             spec.name);
        ImageData data = blaming(spec.where, [&] {
            return node ? read_image(*node, declared, result_.api) : std::move(std::get<ImageData>(spec.contents));
        });
        result_.inputs.append_range(data.files);
        const uint64_t size = data.bytes.size();
        data.image.address = add_memory(spec.name, std::move(data.bytes), spec.where);
        result_.buffers.push_back({.name = spec.name,
                                   .address = data.image.address,
                                   .size = size,
                                   .type = stored_type(data.image.format),
                                   .written = false,
                                   .image = data.image});
        result_.samplers[spec.name] = data.sampler;
    }
    for (const Node::Entry& entry : job().samplers.entries("samplers by name")) {
        entry.value.entries("a sampler, such as {filter: nearest, wrap: clamp}");
        entry.value.refuse_unknown_keys(sampler_keys);
        if (!result_.samplers.emplace(entry.name(), read_sampler(entry.value)).second)
            throw InputError(entry.key.where(), "'{}' is already the name of an image", entry.name());
    }
}

uint64_t Preparation::add_memory(const std::string& name, std::string bytes, const Location& where,
                                 std::optional<uint64_t> address) {
    count_bytes(bytes.size(), where);
    address = address ? address : low_address_for(bytes.size(), where);
    return blaming(where, [&] { return result_.memory.add(name, std::move(bytes), address); });
}

// An R600 kernel's pointers have 32 bits. What they point to still lies apart, so that an overrun is seen.
std::optional<uint64_t> Preparation::low_address_for(uint64_t bytes, const Location& where) {
    constexpr uint64_t gap = 64 << 10;
    if (result_.target.generation == Generation::gfx6 || !has_kernels())
        return std::nullopt;
    uint64_t address = gap;
    for (const sim::Region& taken : result_.memory.regions()) {
        if (taken.address < address + bytes + gap)
            address = object::aligned(taken.address + taken.size + gap, gap);
    }
    if (address + bytes > UINT32_MAX)
        throw InputError(where, "the job's data does not fit in the 4 GiB that an R600 kernel can reach");
    return address;
}

void Preparation::count_bytes(uint64_t bytes, const Location& where) {
    if (total_bytes_ += bytes; total_bytes_ > max_job_bytes)
        throw InputError(where, "the job's data passes the limit of {} GiB", max_job_bytes >> 30);
}

// A uniform that several steps inherit needs only one shader that knows it.
void Preparation::pack_uniforms() {
    const auto identity = [](const Node::Entry& entry) {
        return std::tuple(entry.key.line, entry.key.column, std::string_view(entry.name()));
    };
    std::set<std::tuple<unsigned, unsigned, std::string_view>> taken;
    std::vector<std::string_view> names;
    for (size_t step = 0; step < uses_.size(); ++step) {
        for (Use& use : uses_[step]) {
            use.uniforms.emplace(use.interface(), use.bindings);
            for (const Use& other : uses_[step])
                use.uniforms->take_initialisers(other.interface());
        }
        pack_words(step, job().steps[step].action->implied_uniforms(result_));
        pack_words(step, job().steps[step].uniform_words);
        for (Use& use : uses_[step]) {
            for (const Node::Entry& entry : job().steps[step].uniforms) {
                if (use.uniforms->give(entry))
                    taken.insert(identity(entry));
            }
            if (!job().has_spare_resources)
                names.append_range(use.uniforms->names());
            result_.inputs.append_range(use.uniforms->files_read());
        }
    }
    if (job().has_spare_resources)
        return;
    for (const Step& step : job().steps) {
        for (const Node::Entry& entry : step.uniforms) {
            if (!taken.contains(identity(entry)))
                fail_unknown(entry.key.where(), "uniform", entry.name(), names);
        }
    }
}

void Preparation::pack_words(size_t step, std::span<const UniformWords> uniforms) {
    for (const UniformWords& uniform : uniforms) {
        bool is_known = uniform.is_optional;
        for (Use& use : uses_[step]) {
            is_known |= use.uniforms->give(uniform) ||
                        std::ranges::any_of(use.interface().images, [&](const ImageBinding& image) {
                            return is_path_of(uniform.path, image.name);
                        });
        }
        if (!is_known)
            throw InputError(uniform.where, "no shader has the uniform '{}'", uniform.path);
    }
}

ShaderResources Preparation::place_resources(size_t step, size_t shader) {
    const Use& use = uses_[step][shader];
    const Location& where = job().steps[step].where;
    if (!job().zeroes_uniforms)
        use.uniforms->refuse_missing(where);
    std::vector<BlockPlace> places;
    for (size_t slot = 0; slot < use.bindings.size(); ++slot)
        places.push_back(place_of(use, slot, where));
    return {std::move(places), bind_images(use.interface(), job().steps[step], *this)};
}

BlockPlace Preparation::place_of(const Use& use, size_t slot, const Location& where) {
    const Block& block = use.interface().blocks[slot];
    const std::string name = preferred_name(use.interface(), slot);
    if (const std::optional<size_t> index = use.bindings[slot]) {
        const Buffer& buffer = result_.buffers[*index];
        if (block.kind != Block::Kind::storage && buffer.size < size_of(block.layout))
            throw InputError(job().buffers[*index].where, "the block has {} bytes, but the buffer only {}",
                             size_of(block.layout), buffer.size);
        return {buffer.address, buffer.size};
    }
    if (block.kind != Block::Kind::storage)
        return {add_memory(name, use.uniforms->bytes(slot), where), use.uniforms->bytes(slot).size()};
    if (is_used(block))
        throw InputError(where, "the shader uses the buffer '{}', but 'buffers' does not give it", name);
    return {};
}

void Preparation::add_step(size_t index) {
    const Step& step = job().steps[index];
    result_.steps.push_back({step.where, step.action->prepare(*this, index), step.expectations});
    read_expectations(step.expect, result_.steps.back().expectations);
}

// They are about the step that was added last.
void Preparation::read_expectations(const Node& expect, std::vector<Expectation>& expectations) {
    for (const Node::Entry& entry : expect.entries("contents by buffer or register name")) {
        const Expectation& added = expectations.emplace_back(read_expectation(entry, result_));
        result_.inputs.push_back(added.contents.file);
        count_bytes(added.contents.size(), added.where);
    }
}

}
