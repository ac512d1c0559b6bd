#include "driver/opencl/arguments.hpp"

#include "driver/wording.hpp"
#include "simulator/simulator.hpp"

#include <algorithm>
#include <cctype>

namespace lanewise::driver {
namespace {

using object::Parameter;
using Kind = Argument::Kind;

constexpr std::string_view forms = "a buffer's name, a value such as {u32: 5}, or {local: BYTES}";

bool is_vector_width(size_t width) { return width <= 4 || width == 8 || width == 16; }

// A list of any other length than a vector's is an array.
Argument value_of(const Node& numbers, NumberType type) {
    const std::span<const Node> items = numbers.one_or_more();
    if (items.empty())
        numbers.fail_expecting("a number, or a list of them");
    Argument value{.where = numbers.where(), .type = type};
    value.bytes.resize(VectorType{type, static_cast<uint32_t>(items.size())}.bytes());
    value.alignment = is_vector_width(items.size()) ? static_cast<uint32_t>(value.bytes.size()) : type.bytes;
    for (size_t index = 0; index < items.size(); ++index)
        store(value.bytes, index * type.bytes, type, read_number(items[index], type));
    return value;
}

Argument structure_of(const Node& members) {
    if (members.list.empty())
        members.fail_expecting("a list of members, such as [{u8: 1}, {f32: 2}]");
    Argument whole{.where = members.where()};
    for (const Node& node : members.list) {
        const Argument member = read_argument(node);
        if (member.kind != Kind::value)
            node.fail_expecting("a value with its type, such as {u32: 5}");
        whole.bytes.resize(object::aligned(whole.bytes.size(), member.alignment));
        whole.bytes += member.bytes;
        whole.alignment = std::max(whole.alignment, member.alignment);
    }
    whole.bytes.resize(object::aligned(whole.bytes.size(), whole.alignment));
    return whole;
}

Argument fitted_value(const Parameter& parameter, Argument argument) {
    const std::optional<VectorType> wanted = find_vector_type(parameter.type);
    if (argument.kind == Kind::numbers && wanted) {
        if (argument.numbers.one_or_more().size() != wanted->width)
            throw InputError(argument.where, "'{}' takes {}", declaration_of(parameter),
                             counted(wanted->width, "number"));
        return value_of(argument.numbers, wanted->number);
    }
    if (argument.kind == Kind::numbers)
        throw InputError(argument.where, "the type of '{}' is not known, so give one, as in {{u32: 1}} or {{f32: 1}}",
                         declaration_of(parameter));
    if (argument.kind != Kind::value)
        throw InputError(argument.where, "'{}' takes a value, such as {{{}: 1}}", declaration_of(parameter),
                         wanted ? wanted->number.name() : "u32");
    if (wanted && argument.type &&
        (argument.type->is_real() != wanted->number.is_real() || argument.type->bytes != wanted->number.bytes))
        throw InputError(argument.where, "'{}' takes {}, not {}", declaration_of(parameter), wanted->number.name(),
                         argument.type->name());
    if (argument.bytes.size() != parameter.size)
        throw InputError(argument.where, "'{}' has {} bytes, but this value has {}", declaration_of(parameter),
                         parameter.size, argument.bytes.size());
    return argument;
}

}

std::optional<VectorType> find_vector_type(std::string_view name) {
    constexpr std::pair<std::string_view, std::string_view> scalars[] = {
        {"char", "i8"},  {"uchar", "u8"},  {"short", "i16"}, {"ushort", "u16"}, {"int", "i32"},   {"uint", "u32"},
        {"long", "i64"}, {"ulong", "u64"}, {"half", "f16"},  {"float", "f32"},  {"double", "f64"}};
    for (const auto& [scalar, number] : scalars) {
        for (const uint32_t width : {1, 2, 3, 4, 8, 16}) {
            if (name.starts_with(scalar) && name.substr(scalar.size()) == (width == 1 ? "" : std::to_string(width)))
                return VectorType{*find_number_type(number), width};
        }
    }
    return std::nullopt;
}

std::optional<VectorType> pointee_of(const Parameter& parameter) {
    return find_vector_type(std::string_view(parameter.type).substr(0, parameter.type.size() - 1));
}

Argument read_argument(const Node& node) {
    if (node.is_null())
        return {Kind::null, node.where()};
    if (node.is_list() || (node.is_scalar() && node.scalar.find_first_of("0123456789+-.") == 0))
        return {.kind = Kind::numbers, .where = node.where(), .numbers = node};
    if (node.is_scalar())
        return {Kind::buffer, node.where(), node.scalar};
    if (node.map.size() != 1)
        node.fail_expecting(forms);
    const auto& [key, value] = node.map[0];
    if (key.scalar == "local")
        return {.kind = Kind::local,
                .where = node.where(),
                .local_bytes = static_cast<uint32_t>(read_count(value, 1, sim::max_lds_bytes))};
    return key.scalar == "struct" ? structure_of(value) : value_of(value, read_number_type(key));
}

Argument fitted_to(const Parameter& parameter, Argument argument) {
    switch (parameter.kind) {
    case Parameter::Kind::value: return fitted_value(parameter, std::move(argument));
    case Parameter::Kind::buffer:
        if (argument.kind != Kind::buffer && argument.kind != Kind::null)
            throw InputError(argument.where, "'{}' takes a buffer's name", declaration_of(parameter));
        return argument;
    case Parameter::Kind::local:
        if (argument.local_bytes == 0)
            throw InputError(argument.where, "'{}' points to local memory, so it takes {{local: BYTES}}",
                             declaration_of(parameter));
        argument.kind = Kind::local;
        return argument;
    default:
        throw InputError(argument.where, "'{}' is not supported: a kernel can take only values and pointers",
                         declaration_of(parameter));
    }
}

std::string declaration_of(const Parameter& parameter) {
    const bool is_pointer = parameter.kind == Parameter::Kind::buffer || parameter.kind == Parameter::Kind::local;
    const std::string unnamed = is_pointer ? "pointer" : std::format("{} bytes", parameter.size);
    const std::string type = parameter.type.empty() ? unnamed : parameter.type;
    return parameter.name.empty() ? type : type + " " + parameter.name;
}

}
