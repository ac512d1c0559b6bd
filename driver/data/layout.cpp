#include "driver/data/layout.hpp"

#include <algorithm>

namespace lanewise::driver {
namespace {

bool is_open(const Field& field) { return field.kind == Field::Kind::array && field.count == 0; }

void visit_scalars(const Field& field, uint64_t offset, uint64_t size, const ScalarVisitor& visit) {
    if (field.kind == Field::Kind::scalar) {
        if (offset + bytes_in(field.scalar) <= size)
            visit(offset, number_type(field.scalar));
    } else if (field.kind == Field::Kind::structure) {
        for (const Field& member : field.children)
            visit_scalars(member, offset + member.offset, size, visit);
    } else {
        for (uint64_t i = 0; (is_open(field) || i < field.count) && offset + i * field.stride < size; ++i)
            visit_scalars(field.children[0], offset + i * field.stride, size, visit);
    }
}

void pack_structure(const Node& value, const Field& field, uint64_t offset, const std::string& name, Gaps gaps,
                    const ScalarWriter& write) {
    std::vector<std::string_view> names;
    for (const Field& member : field.children)
        names.push_back(member.name);
    if (!value.is_map())
        value.fail_expecting(
            std::format("the members of '{}' by name, as in {{{}: ...}}", name, names.empty() ? "" : names[0]));
    for (const Node::Entry& entry : value.map) {
        if (std::ranges::find(names, entry.name()) == names.end())
            fail_unknown(entry.key.where(), "member", entry.name(), names);
    }
    for (const Field& member : field.children) {
        if (const Node* given = value.find(member.name))
            pack(*given, member, offset + member.offset, name + "." + member.name, gaps, write);
        else if (gaps == Gaps::refused)
            throw InputError(value.where(), "'{}' has no value for its member '{}'", name, member.name);
    }
}

void pack_sequence(const Node& value, const Field& field, uint64_t offset, const std::string& name, Gaps gaps,
                   const ScalarWriter& write) {
    const char* parts = field.kind == Field::Kind::matrix   ? "columns"
                        : field.kind == Field::Kind::vector ? "components"
                                                            : "elements";
    if (!value.is_list())
        value.fail_expecting(std::format("a list of the {} of '{}', which is a {}", parts, name, type_name(field)));
    const bool may_be_short = field.kind == Field::Kind::array && gaps == Gaps::allowed;
    if (!is_open(field) && (value.list.size() > field.count || (value.list.size() < field.count && !may_be_short)))
        throw InputError(value.where(), "'{}' has {} {}, but {} are given", name, field.count, parts,
                         value.list.size());
    for (size_t i = 0; i < value.list.size(); ++i)
        pack(value.list[i], field.children[0], offset + i * field.stride, std::format("{}[{}]", name, i), gaps, write);
}

}

const Field* open_array(const Field& block) {
    return !block.children.empty() && is_open(block.children.back()) ? &block.children.back() : nullptr;
}

uint64_t size_of(const Field& field) {
    if (field.kind == Field::Kind::scalar)
        return bytes_in(field.scalar);
    if (field.kind == Field::Kind::array)
        return uint64_t{field.count} * field.stride;
    if (field.kind != Field::Kind::structure)
        return uint64_t{field.count - 1} * field.stride + size_of(field.children[0]);
    uint64_t size = 0;
    for (const Field& member : field.children)
        size = std::max(size, member.offset + size_of(member));
    return size;
}

std::optional<NumberType> common_type(const Field& field) {
    if (field.children.empty())
        return number_type(field.scalar);
    const std::optional<NumberType> first = common_type(field.children[0]);
    const auto agrees = [&](const Field& other) { return common_type(other) == first; };
    return std::all_of(field.children.begin() + 1, field.children.end(), agrees) ? first : std::nullopt;
}

bool is_flat(const Field& field) {
    if (field.kind == Field::Kind::scalar)
        return true;
    if (field.kind == Field::Kind::structure)
        return field.children.size() == 1 && field.children[0].offset == 0 && is_flat(field.children[0]);
    return field.stride == size_of(field.children[0]) && is_flat(field.children[0]);
}

void for_each_scalar(const Field& block, uint64_t size, const ScalarVisitor& visit) {
    visit_scalars(block, 0, size, visit);
}

void pack(const Node& value, const Field& field, uint64_t offset, const std::string& name, Gaps gaps,
          const ScalarWriter& write) {
    if (field.kind == Field::Kind::scalar)
        write(offset, number_type(field.scalar), read_number(value, number_type(field.scalar)));
    else if (value.is_scalar() && value.scalar == "0" && !is_open(field))
        visit_scalars(field, offset, offset + size_of(field),
                      [&](uint64_t at, NumberType type) { write(at, type, 0); });
    else if (field.kind == Field::Kind::structure)
        pack_structure(value, field, offset, name, gaps, write);
    else
        pack_sequence(value, field, offset, name, gaps, write);
}

std::string format_value(const Field& field, std::string_view bytes, uint64_t offset) {
    if (field.kind == Field::Kind::scalar) {
        const NumberType type = number_type(field.scalar);
        return offset + bytes_in(field.scalar) <= bytes.size() ? format_number(load(bytes, offset, type), type) : "?";
    }
    std::string text;
    if (field.kind == Field::Kind::structure) {
        for (const Field& member : field.children)
            text += std::format("{}{}: {}", text.empty() ? "" : ", ", member.name,
                                format_value(member, bytes, offset + member.offset));
        return "{" + text + "}";
    }
    for (uint64_t i = 0; i < field.count && (i == 0 || offset + i * field.stride < bytes.size()); ++i)
        text += (text.empty() ? "" : ", ") + format_value(field.children[0], bytes, offset + i * field.stride);
    return "[" + text + "]";
}

std::optional<std::string> path_at(const Field& field, uint64_t offset) {
    if (field.kind == Field::Kind::scalar)
        return offset == 0 ? std::optional<std::string>("") : std::nullopt;
    if (field.kind == Field::Kind::structure) {
        for (const Field& member : field.children) {
            if (const auto rest = offset >= member.offset ? path_at(member, offset - member.offset) : std::nullopt)
                return "." + member.name + *rest;
        }
        return std::nullopt;
    }
    // The columns of a row-major matrix are interleaved, so any of them may hold the offset.
    const uint64_t last = offset / field.stride;
    for (uint64_t i = field.kind == Field::Kind::matrix ? 0 : last; i <= last && (is_open(field) || i < field.count);
         ++i) {
        if (const auto rest = path_at(field.children[0], offset - i * field.stride))
            return field.kind == Field::Kind::vector && i < 4 ? std::format(".{}", "xyzw"[i])
                                                              : std::format("[{}]{}", i, *rest);
    }
    return std::nullopt;
}

std::string type_name(const Field& field) {
    constexpr std::array scalars{"bool",   "int",     "uint",     "float",     "int64_t", "uint64_t",
                                 "double", "int16_t", "uint16_t", "float16_t", "int8_t",  "uint8_t"};
    constexpr std::array prefixes{"b", "i", "u", "", "i64", "u64", "d", "i16", "u16", "f16", "i8", "u8"};
    switch (field.kind) {
    case Field::Kind::scalar: return scalars[static_cast<size_t>(field.scalar)];
    case Field::Kind::vector:
        return std::format("{}vec{}", prefixes[static_cast<size_t>(field.children[0].scalar)], field.count);
    case Field::Kind::matrix:
        return std::format("{}mat{}x{}", prefixes[static_cast<size_t>(field.children[0].children[0].scalar)],
                           field.count, field.children[0].count);
    case Field::Kind::structure: return "struct";
    default:
        std::string name = type_name(field.children[0]);
        return name.insert(std::min(name.find('['), name.size()),
                           is_open(field) ? "[]" : std::format("[{}]", field.count));
    }
}

}
