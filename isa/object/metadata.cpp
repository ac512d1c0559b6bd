// Users keep objects, so these names are a stored format. A new member needs a default; any other change, a new
// version and a way to read the old one.
#include "isa/object/metadata.hpp"

#include "isa/assembly/header_symbols.hpp"
#include "isa/object/program_json.hpp"

#include <algorithm>

namespace lanewise {
namespace {

using nlohmann::json;

// Version 2 has the same keys. It marks compiled code as respecting the errata that release 0.1.0 did not model.
constexpr unsigned current_version = 2;
constexpr int max_nesting = 600; // each level of a type takes two, and reading them is recursive

double scalar_count(const Field& field) {
    double count = field.children.empty() ? 1 : 0;
    for (const Field& child : field.children)
        count += scalar_count(child);
    return field.kind == Field::Kind::structure ? count : count * std::max(field.count, 1U);
}

// Elements that overlapped could make a small buffer take for ever to walk.
bool has_sound_shape(const Field& field) {
    if (field.kind == Field::Kind::structure || field.kind == Field::Kind::scalar)
        return field.kind == Field::Kind::structure || field.children.empty();
    if (field.children.size() != 1 || field.stride == 0)
        return false;
    if (field.kind == Field::Kind::array)
        return scalar_count(field.children[0]) <= field.stride;
    const Field::Kind part = field.kind == Field::Kind::matrix ? Field::Kind::vector : Field::Kind::scalar;
    return field.count >= 1 && field.count <= 4 && field.children[0].kind == part;
}

bool is_sound(const Field& field) {
    return has_sound_shape(field) &&
           std::ranges::all_of(field.children, [](const Field& child) { return is_sound(child); });
}

bool is_sound(const Block& block) { return block.layout.kind == Field::Kind::structure && is_sound(block.layout); }

bool is_sound(const Program& program) {
    const DebugInfo& debug = program.debug;
    return std::ranges::is_sorted(debug.lines, {}, &DebugInfo::Line::address) &&
           std::ranges::is_sorted(debug.labels, {}, &DebugInfo::Note::address) &&
           std::ranges::is_sorted(debug.remarks, {}, &DebugInfo::Note::address) &&
           (!program.interface ||
            std::ranges::all_of(program.interface->blocks, [](const Block& block) { return is_sound(block); }));
}

std::string key_of(const assembly::HeaderSymbol& symbol) {
    return std::string(symbol.name.substr(assembly::header_prefix.size()));
}

void read_keys(const json& metadata, Program& program, const std::string& file) {
    program.target = find_target(metadata.at("target").get<std::string>(), {file});
    for (const assembly::HeaderSymbol& symbol : assembly::header_symbols()) {
        if (metadata.at("header").contains(key_of(symbol)))
            symbol.set(program.header, metadata.at("header").at(key_of(symbol)).get<uint32_t>());
    }
    if (metadata.contains("interface"))
        program.interface = metadata.at("interface").get<ShaderInterface>();
    metadata.at("debug").get_to(program.debug);
}

}

std::string write_metadata(const Program& program) {
    json metadata{{"version", program.header.predates_errata ? 1 : current_version},
                  {"target", program.target.name},
                  {"header", json::object()},
                  {"debug", program.debug}};
    for (const assembly::HeaderSymbol& symbol : assembly::header_symbols()) {
        if (const std::optional<uint32_t> value = symbol.get(program.header))
            metadata["header"][key_of(symbol)] = *value;
    }
    if (program.interface)
        metadata["interface"] = *program.interface;
    return metadata.dump(-1, ' ', false, json::error_handler_t::replace);
}

void read_metadata(std::string_view text, Program& program, const std::string& file) {
    const auto limit_nesting = [&](int depth, json::parse_event_t, json&) {
        if (depth > max_nesting)
            throw InputError({file}, "the object's .lanewise section is nested too deeply");
        return true;
    };
    try {
        const json metadata = json::parse(text, limit_nesting);
        const auto version = metadata.at("version").get<unsigned>();
        if (version == 0 || version > current_version)
            throw InputError({file}, "the object is of format version {}, and this Lanewise reads versions 1 to {}",
                             version, current_version);
        read_keys(metadata, program, file);
        program.header.predates_errata = version == 1 && program.interface.has_value();
    } catch (const json::exception&) {
        throw InputError({file}, "the object's .lanewise section is damaged");
    }
    if (!is_sound(program))
        throw InputError({file}, "the object's .lanewise section contradicts itself");
}

}
