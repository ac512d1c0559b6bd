#include "driver/graphics/vertex_inputs.hpp"

#include <algorithm>

namespace lanewise::driver {
namespace {

std::string_view variable_of(const Varying& input) {
    return std::string_view(input.name).substr(0, input.name.find('['));
}

// The columns of a matrix, and the elements of an array, may lie one after another under the variable's own name.
struct Match {
    VertexInput given;
    uint32_t part = 0;
    uint32_t parts = 1;
};

std::optional<Match> match_by_name(const Varying& input, const ShaderInterface& interface, const DrawSpec& draw,
                                   const Job& job) {
    for (const VertexInput& given : draw.inputs) {
        const bool is_first_part = job.has_spare_resources && is_path_of(given.name, input.name);
        if (given.name == input.name || is_first_part ||
            (input.location && given.name == std::to_string(*input.location)))
            return Match{given};
    }
    if (const auto unnamed = std::ranges::find(draw.inputs, "", &VertexInput::name);
        unnamed != draw.inputs.end() && interface.inputs.size() == 1 && !input.location &&
        !input.name.starts_with("gl_"))
        return Match{*unnamed};
    const std::string_view variable = variable_of(input);
    const auto given = std::ranges::find(draw.inputs, variable, &VertexInput::name);
    const auto buffer = std::ranges::find(job.buffers, variable, &BufferSpec::name);
    if (job.has_spare_resources || (given == draw.inputs.end() && buffer == job.buffers.end()))
        return std::nullopt;
    Match match{given != draw.inputs.end() ? *given : VertexInput{buffer->name, buffer->where, buffer->name}, 0, 0};
    for (const Varying& other : interface.inputs) {
        match.parts += variable_of(other) == variable && !other.continues ? 1 : 0;
        match.part = &other == &input ? match.parts - 1 : match.part;
    }
    return match;
}

// Inputs that share a location are components of one element.
std::optional<Match> find_match(const Varying& input, const ShaderInterface& interface, const DrawSpec& draw,
                                const Job& job) {
    std::optional<Match> match = match_by_name(input, interface, draw, job);
    for (const Varying& other : interface.inputs) {
        if (!match && input.location && other.location == input.location)
            match = match_by_name(other, interface, draw, job);
    }
    return match;
}

// The hardware has no formats for 64-bit numbers, so they are fetched as their words.
sim::ElementFormat choose_format(const Varying& input, const VertexInput& given, std::optional<NumberType> held) {
    const NumberType wanted = number_type(input.type), type = held.value_or(wanted);
    const bool takes_integers = input.type != ScalarType::f32;
    std::optional<sim::ElementFormat> format =
        given.format ? given.format : format_holding(type, input.components, takes_integers || type.bytes == 4);
    if (wanted.bytes == 8 && !given.format && type.bytes == 8 && type.is_real() == wanted.is_real())
        return *format_holding(u32_type, input.components, true);
    if (!format || wanted.bytes == 8 || format->is_integer() != takes_integers ||
        format->numbers == sim::NumberFormat::srgb)
        throw InputError(given.where, "the shader's '{}' holds {}, which cannot be read from {}", input.name,
                         wanted.name(), format ? name_of(*format) : type.name());
    return *format;
}

// The default stride must not split the rows of the buffer's array, or the vectors of the block that it is bound to.
void check_default_stride(const Buffer& buffer, const Varying& input, uint32_t stride, const Location& location) {
    const auto reject = [&](std::string_view cause) {
        throw InputError(location,
                         "'{}' has {}, but the shader's '{}' takes {} bytes for each vertex; give the input a 'format' "
                         "or a 'stride'",
                         buffer.name, cause, variable_of(input), stride);
    };
    const Field* elements = buffer.layout ? open_array(*buffer.layout) : nullptr;
    if (elements && elements->children[0].kind == Field::Kind::vector && stride % elements->stride != 0)
        reject(std::format("elements with a stride of {} bytes", elements->stride));
    const std::optional<ArrayInfo>& array = buffer.array;
    if (array && !array->is_padding_inserted && array->shape.size() > 1 && array->shape.back() != 1 &&
        !has_rows_of(array->shape, stride / array->type.bytes))
        reject(std::format("the shape {}", format_shape(array->shape)));
}

// `whole_dwords` counts those of both halves of a long 64-bit vector.
sim::BoundBuffer place(const Varying& input, uint32_t whole_dwords, const Match& match, Preparation& preparation) {
    const VertexInput& given = match.given;
    if (given.per_instance && !input.per_instance)
        throw InputError(given.where,
                         "'per_instance' changes the shader's code, so it needs GLSL or SPIR-V, not an object");
    const Buffer buffer =
        given.buffer.empty()
            ? Buffer{given.name, preparation.add_memory(given.name, given.bytes, given.where), given.bytes.size()}
            : preparation.result().buffer(given.buffer, given.where);
    const sim::ElementFormat format = choose_format(input, given, buffer.type);
    const uint32_t bytes = bytes_in(input.type) == 8 ? 4 * whole_dwords : format.bytes();
    if (!given.format && !given.stride)
        check_default_stride(buffer, input, match.parts * bytes, given.where);
    const uint64_t offset = given.offset + match.part * bytes + (input.continues ? 16 : 0);
    const uint32_t stride = given.stride.value_or(match.parts * bytes);
    if (offset % 4 != 0 || stride % std::min(format.bytes(), 4U) != 0 || !find_format(name_of(format)))
        throw InputError(given.where,
                         "the hardware cannot fetch {} at offset {} with stride {}; pad it to whole dwords",
                         name_of(format), offset, stride);
    if (offset + format.bytes() > buffer.size)
        throw InputError(given.where, "'{}' ends before the first vertex's '{}' does", buffer.name, input.name);
    sim::BoundBuffer bound{0, buffer.address + offset, static_cast<uint32_t>(buffer.size - offset), stride, format};
    bound.format.byte_swap = byte_swap_for(buffer);
    return bound;
}

void refuse_unknown_inputs(const ShaderInterface& interface, const DrawSpec& draw) {
    size_t unknown_locations = 0; // each may be that of an input which is declared but not used
    for (const VertexInput& given : draw.inputs) {
        const bool is_location = !given.name.empty() && std::isdigit(static_cast<unsigned char>(given.name[0])) != 0;
        const auto is_there = [&](const Varying& input) {
            return input.location && given.name == std::to_string(*input.location);
        };
        if (is_location && std::ranges::none_of(interface.inputs, is_there) &&
            ++unknown_locations > interface.unused_inputs.size())
            throw InputError(given.where, "the vertex shader has no input at location {}", given.name);
        if (given.name.empty() || is_location ||
            std::ranges::contains(interface.unused_inputs, given.name.substr(0, given.name.find('['))))
            continue;
        std::vector<std::string_view> names;
        for (const Varying& input : interface.inputs)
            names.insert(names.end(), {variable_of(input), input.name});
        if (!std::ranges::contains(names, given.name))
            fail_unknown(given.where, "input", given.name, names);
    }
}

}

std::vector<sim::BoundBuffer> bind_vertex_inputs(const ShaderInterface& interface, const DrawSpec& draw,
                                                 Preparation& preparation, const Location& where) {
    const Job& job = preparation.job();
    if (!job.has_spare_resources)
        refuse_unknown_inputs(interface, draw);
    std::vector<sim::BoundBuffer> bound;
    for (const Varying& input : interface.inputs) {
        std::optional<Match> match = find_match(input, interface, draw, job);
        if (!match && !job.has_spare_resources)
            throw InputError(where, "the vertex shader reads '{}', but the draw's 'inputs' do not give it", input.name);
        if (!match && bytes_in(input.type) == 8)
            match = Match{{input.name, where, "", std::string(32, '\0'), {}, 0, 0}};
        if (!match) // as in OpenGL, it is (0, 0, 0, 1) at every vertex
            match = Match{
                {input.name, where, "", std::string(4, '\0'), format_holding(number_type(input.type), 1, true), 0, 0}};
        const Varying& last = &input != &interface.inputs.back() && (&input)[1].continues ? (&input)[1] : input;
        bound.push_back(place(input, last.components + (last.continues ? 4 : 0), *match, preparation));
    }
    return bound;
}

std::optional<uint32_t> vertices_in(const ShaderInterface& interface, std::span<const sim::BoundBuffer> inputs) {
    std::optional<uint32_t> least;
    for (size_t slot = 0; slot < inputs.size(); ++slot) {
        const sim::BoundBuffer& input = inputs[slot];
        if (input.stride != 0 && !interface.inputs[slot].per_instance)
            least = std::min((input.bytes - input.format.bytes()) / input.stride + 1, least.value_or(UINT32_MAX));
    }
    return least;
}

}
