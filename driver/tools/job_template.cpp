#include "driver/tools/job_template.hpp"

#include "driver/graphics/draw.hpp"
#include "driver/graphics/images.hpp"
#include "driver/launch/machine.hpp"
#include "driver/opencl/kernel_call.hpp"
#include "driver/prepare/binding.hpp"
#include "isa/object/code_object.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <set>

namespace lanewise::driver {
namespace {

constexpr uint64_t longest_written_out = 256; // bytes of a uniform; a plain 0 stands for a larger one

std::string yaml_string(std::string_view text) {
    const auto is_plain = [](unsigned char c) {
        return std::isalnum(c) != 0 || std::string_view("_./").contains(static_cast<char>(c));
    };
    if (!text.empty() && lower_case(text) != "null" && std::ranges::all_of(text, is_plain))
        return std::string(text);
    std::string escaped;
    for (const char c : text)
        escaped += static_cast<unsigned char>(c) < ' ' || c == '"' || c == '\\' ? std::format("\\x{:02x}", c)
                                                                                : std::string(1, c);
    return '"' + escaped + '"';
}

std::string commented(const std::string& line, std::string comment) {
    std::ranges::replace_if(comment, [](unsigned char c) { return c < ' '; }, ' ');
    return std::format("{:44} # {}\n", line, comment);
}

std::string members_of(const Block& block) {
    std::vector<std::string> members;
    for (const Field& member : block.layout.children)
        members.push_back(std::format("{} {}", type_name(member), member.name));
    return join(members, "; ");
}

uint32_t invocations_of(const Program& program) {
    const auto [x, y, z] = program.header.group_size.value_or(Extent{wave_size, 1, 1});
    return x * y * z;
}

class Template {
public:
    void add_buffers(const Program& program) {
        if (!program.interface) {
            buffers_ += names_.insert("data").second
                            ? std::format("  data: {{type: u32, count: {}, fill: 0}}\n", wave_size)
                            : "";
            return;
        }
        const ShaderInterface& interface = *program.interface;
        for (size_t slot = 0; slot < interface.blocks.size(); ++slot) {
            const Block& block = interface.blocks[slot];
            const auto is_same = [&](const Block& earlier) {
                return earlier.shares_buffer_with(block) && is_used(earlier);
            };
            const bool is_nameless =
                names_of(block).empty() || block.layout.children.empty() || block.layout.children[0].name.empty();
            if (!is_used(block) || (block.kind != Block::Kind::storage && !is_nameless) ||
                std::ranges::any_of(std::span(interface.blocks).first(slot), is_same))
                continue;
            add_buffer(block, preferred_name(interface, slot), invocations_of(program));
        }
        for (const ImageBinding& image : interface.images)
            add_image(image);
        for (const Varying& input : program.header.stage == Stage::vertex ? interface.inputs : std::vector<Varying>())
            add_input(input, interface);
    }

    // The keys of a kernel's step.
    std::string add_kernel(const object::Kernel& kernel, uint32_t invocations, const std::string& indent) {
        if (!kernel.signature)
            return commented(indent + "args: []",
                             "the object does not list them: buffers' names, {u32: 5}, {local: 64}");
        std::string text = kernel.signature->parameters.empty() ? "" : indent + "args:\n";
        for (const object::Parameter& parameter : kernel.signature->parameters)
            text += commented(std::format("{}  - {}", indent, add_argument(parameter, invocations)),
                              declaration_of(parameter));
        return text;
    }

    // The keys of a draw, whose last shader is `program`.
    std::string add_draw(const Program& program, bool has_vertices, const std::string& indent) {
        std::vector<std::string> targets;
        std::vector<Varying> outputs;
        if (program.header.stage == Stage::fragment)
            outputs = program.interface ? program.interface->outputs : std::vector<Varying>(1);
        for (const Varying& output : outputs) {
            const uint32_t location = output.location.value_or(0);
            targets.resize(std::max<size_t>(targets.size(), location + 1), "null");
            targets[location] = std::format("colour{}", location);
            const sim::ElementFormat format = target_format_for(output.type);
            if (names_.insert(targets[location]).second)
                images_ +=
                    commented(std::format("  {}: {{size: [256, 256], format: {}}}", targets[location], name_of(format)),
                              output.name);
        }
        const std::vector<std::string> inputs(numbered_inputs_.begin(), numbered_inputs_.end());
        numbered_inputs_.clear();
        return indent + "draw:\n" + (has_vertices ? indent + "  vertices: 3\n" : "") +
               (inputs.empty() ? "" : std::format("{}  inputs: {{{}}}\n", indent, join(inputs, ", "))) +
               (targets.empty() ? indent + "  size: [256, 256]\n"
                                : std::format("{}  colour: [{}]\n", indent, join(targets, ", ")));
    }

    std::string resources() const {
        const auto section = [](const char* key, const std::string& lines) { return lines.empty() ? "" : key + lines; };
        return section("buffers:\n", buffers_) + section("images:\n", images_) + section("samplers:\n", samplers_);
    }

    std::string expectations() const { return expectations_.empty() ? "" : "# expect:\n" + expectations_; }

private:
    void add_image(const ImageBinding& image) {
        if (!image.used || !names_.insert(image.name).second)
            return;
        const std::string place =
            image.name.empty() ? std::format("set: {}, binding: {}, ", image.set, image.binding) : "";
        const std::string name = image.name.empty() ? std::format("image{}", names_.size()) : yaml_string(image.name);
        // A Shadertoy shader does not declare its channels' dimensions, so the job must.
        const bool needs_kind = image.name.starts_with("iChannel") && !image.arrayed;
        const std::string_view kind = needs_kind && image.dimension == ImageBinding::Dimension::cube    ? "kind: cube, "
                                      : needs_kind && image.dimension == ImageBinding::Dimension::three ? "kind: 3d, "
                                                                                                        : "";
        if (image.kind == ImageBinding::Kind::sampler)
            samplers_ += std::format("  {}: {{filter: linear, wrap: repeat}}\n", name);
        else
            images_ += commented(std::format("  {}: {{{}{}size: {}, fill: 0}}", name, place, kind,
                                             image.dimension == ImageBinding::Dimension::one ? "64" : "[64, 64]"),
                                 kind_name(dimension_of(image), image.arrayed) + "; or {file: picture.png}");
    }

    // The parts of a matrix or an array share one buffer.
    void add_input(const Varying& input, const ShaderInterface& interface) {
        std::string name = input.name.substr(0, input.name.find('['));
        uint32_t numbers = 0;
        for (const Varying& other : interface.inputs) {
            if (name.empty() ? other.location == input.location
                             : other.name == name || other.name.starts_with(name + '['))
                numbers += other.numbers();
        }
        if (name.empty()) {
            name = std::format("input{}", input.location.value_or(0));
            numbered_inputs_.insert(std::format("{}: {}", input.location.value_or(0), name));
        }
        if (names_.insert(name).second)
            buffers_ += commented(std::format("  {}: {{type: {}, count: {}, fill: 0}}", yaml_string(name),
                                              number_type(input.type).name(), 3 * numbers),
                                  std::format("{} for each vertex", numbers));
    }

    std::string add_argument(const object::Parameter& parameter, uint32_t invocations) {
        const VectorType element = invented_element(parameter);
        if (parameter.kind == object::Parameter::Kind::local)
            return std::format("{{local: {}}}", invocations * element.bytes());
        if (parameter.kind == object::Parameter::Kind::buffer) {
            const std::string name =
                yaml_string(parameter.name.empty() ? std::format("arg{}", names_.size()) : parameter.name);
            if (names_.insert(name).second)
                buffers_ += std::format("  {}: {{type: {}, count: {}, fill: 0}}\n", name, element.number.name(),
                                        invocations * element.bytes() / element.number.bytes);
            return name;
        }
        const bool is_one_number = parameter.type.empty() && (parameter.size == 4 || parameter.size == 8);
        const VectorType unnamed = is_one_number ? VectorType{{.bytes = uint8_t(parameter.size)}}
                                                 : VectorType{{.bytes = 1}, std::min(parameter.size, 4096U)};
        const VectorType type = find_vector_type(parameter.type).value_or(unnamed);
        const std::string zeros = join(std::vector<std::string_view>(type.width, "0"), ", ");
        return std::format("{{{}: {}}}", type.number.name(), type.width == 1 ? zeros : "[" + zeros + "]");
    }

    void add_buffer(const Block& block, const std::string& name, uint32_t count) {
        if (!names_.insert(name).second)
            return;
        std::vector<std::string> keys;
        if (!std::ranges::contains(names_of(block), name))
            keys.push_back(std::format("set: {}, binding: {}", block.set, block.binding));
        if (open_array(block.layout))
            keys.push_back(std::format("count: {}", count));
        keys.emplace_back("fill: 0");
        buffers_ += commented(std::format("  {}: {{{}}}", yaml_string(name), join(keys, ", ")), members_of(block));
        if (block.written)
            expectations_ += std::format("#   {}: {{file: expected.npy, tolerance: 0}}\n", yaml_string(name));
    }

    std::set<std::string> names_;
    std::set<std::string> numbered_inputs_; // of the draw being written
    std::string buffers_;
    std::string images_;
    std::string samplers_;
    std::string expectations_;
};

// A matrix of zeros would put all vertices in one place.
void set_identity(const Field& matrix, std::string& bytes) {
    const Field& column = matrix.children[0];
    const NumberType type = number_type(column.children[0].scalar);
    for (uint64_t i = 0; i < std::min(matrix.count, column.count); ++i) {
        if (const uint64_t at = matrix.offset + i * (matrix.stride + column.stride); at + type.bytes <= bytes.size())
            store(bytes, at, type, type.is_real() ? from_double(1, type) : 1);
    }
}

// `named` has the uniforms that need no more lines.
std::string uniform_lines(const Block& block, const std::string& indent, std::set<std::string>& named) {
    std::string bytes(reinterpret_cast<const char*>(block.defaults.data()), 4 * block.defaults.size());
    std::string text;
    for (size_t i = 0; i < std::min(block.layout.children.size(), block.member_used.size()); ++i) {
        const Field& member = block.layout.children[i];
        const bool is_large = size_of(member) > longest_written_out || member.offset > UINT16_MAX;
        const bool has_default = i < block.member_has_default.size() && block.member_has_default[i];
        if (!block.member_used[i] || member.name.empty() || (is_large && has_default))
            continue;
        bytes.resize(std::max<uint64_t>(bytes.size(), is_large ? 0 : member.offset + size_of(member)));
        if (member.kind == Field::Kind::matrix && !has_default)
            set_identity(member, bytes);
        const std::string name = block.instance.empty() ? member.name : block.instance + "." + member.name;
        if (!named.insert(name).second)
            continue;
        text += commented(std::format("{}  {}: {}", indent, yaml_string(name),
                                      is_large ? "0" : format_value(member, bytes, member.offset)),
                          type_name(member));
    }
    return text;
}

std::string compiled_step(const ShaderInterface& interface, const std::string& indent,
                          std::set<std::string> named = {}) {
    std::string constants, uniforms;
    for (const SpecialisationConstant& constant : interface.constants) {
        const std::string name = constant.name.empty() ? std::to_string(constant.id) : yaml_string(constant.name);
        constants +=
            std::format("{}  {}: {}\n", indent, name, format_number(constant.bits, number_type(constant.type)));
    }
    for (const Block& block : interface.blocks)
        uniforms += block.kind == Block::Kind::storage ? "" : uniform_lines(block, indent, named);
    return (constants.empty() ? "" : indent + "constants:\n" + constants) +
           (uniforms.empty() ? "" : indent + "uniforms:\n" + uniforms);
}

std::string option_lines(const compiler::FrontendOptions& options) {
    std::vector<std::string> words;
    for (const auto& [flag, values] :
         {std::pair{"-D", options.defines}, {"-U", options.undefines}, {"-I", options.include_folders}}) {
        for (const std::string& value : values)
            words.push_back(yaml_string(flag + value));
    }
    if (options.use_dx_layout)
        words.emplace_back("-fvk-use-dx-layout");
    return (options.entry.empty() ? "" : std::format("entry: {}\n", yaml_string(options.entry))) +
           (words.empty() ? "" : std::format("options: [{}]\n", join(words, ", ")));
}

std::string step_lines(const NamedProgram& shader, const std::string& entry, const std::string& indent,
                       Template& parts) {
    const object::Kernel* kernel = choose_kernel(shader.program, entry, {shader.path});
    const Program program = kernel ? kernel_program(shader.program, *kernel) : shader.program;
    if (!kernel)
        parts.add_buffers(program);
    std::string text = std::format("shader: {}\n", yaml_string(shader.path));
    text +=
        commented(indent + "groups: [1, 1, 1]", std::format("workgroups of {} invocations", invocations_of(program)));
    if (program.interface) {
        ShaderInterface interface = *program.interface;
        if (shader_kind(shader.path) != ShaderKind::source)
            interface.constants.clear();
        return text + compiled_step(interface, indent);
    }
    text += program.header.group_size ? "" : std::format("{}group_size: {}\n", indent, wave_size);
    if (kernel)
        return text + parts.add_kernel(*kernel, invocations_of(program), indent);
    const auto [registers, comment] = machine_of(program.target).example_registers();
    return text + commented(std::format("{}registers: {}", indent, registers), std::string(comment));
}

std::string draw_lines(std::span<const NamedProgram> shaders, const std::string& indent, Template& parts) {
    ShaderInterface both;
    std::vector<std::string> paths;
    for (const NamedProgram& shader : shaders) {
        parts.add_buffers(shader.program);
        paths.push_back(yaml_string(shader.path));
        const ShaderInterface interface = shader.program.interface.value_or(ShaderInterface());
        both.blocks.append_range(interface.blocks);
    }
    const bool has_vertices = shaders[0].program.header.stage == Stage::vertex;
    return std::format("shader: [{}]\n", join(paths, ", ")) +
           compiled_step(both, indent, {picture_size_names.begin(), picture_size_names.end()}) +
           parts.add_draw(shaders.back().program, has_vertices, indent);
}

// A vertex shader and the fragment shader after it make one draw.
std::vector<std::span<const NamedProgram>> split_into_steps(std::span<const NamedProgram> shaders) {
    std::vector<std::span<const NamedProgram>> steps;
    for (; !shaders.empty(); shaders = shaders.subspan(steps.back().size())) {
        const bool is_pair = shaders.size() > 1 && shaders[0].program.header.stage == Stage::vertex &&
                             shaders[1].program.header.stage == Stage::fragment;
        steps.push_back(shaders.first(is_pair ? 2 : 1));
    }
    return steps;
}

}

std::string job_template(std::span<const NamedProgram> shaders, const compiler::FrontendOptions& options,
                         std::string_view target) {
    std::string text = "# Paths are relative to this file. Contents can also be a file, values, a ramp or random.\n";
    text += (target.empty() ? "" : std::format("target: {}\n", yaml_string(target))) + option_lines(options);
    Template parts;
    std::vector<NamedProgram> ordered(shaders.begin(), shaders.end());
    if (ordered.size() == 2 && ordered[0].program.header.stage == Stage::fragment &&
        ordered[1].program.header.stage == Stage::vertex)
        std::swap(ordered[0], ordered[1]); // as a shell gives name.*
    const std::vector<std::span<const NamedProgram>> steps = split_into_steps(ordered);
    const std::string indent = steps.size() > 1 ? "    " : "";
    text += steps.size() > 1 ? "steps:\n" : "";
    for (const std::span<const NamedProgram> step : steps)
        text += (steps.size() > 1 ? "  - " : "") + (step[0].program.header.stage == Stage::compute
                                                        ? step_lines(step[0], options.entry, indent, parts)
                                                        : draw_lines(step, indent, parts));
    return text + parts.resources() + parts.expectations();
}

}
