#include "isa/object/hsa_metadata.hpp"

#include <nlohmann/json.hpp>
#include <yaml-cpp/yaml.h>

namespace lanewise::object {
namespace {

using nlohmann::json;

constexpr std::string_view note_owner{"AMDGPU\0", 7};
constexpr uint32_t note_type = 32; // NT_AMDGPU_METADATA
constexpr size_t max_depth = 32;
constexpr size_t max_values = 1'000'000; // YAML's aliases can multiply them

std::optional<std::string_view> find_note(std::string_view notes) {
    while (notes.size() >= sizeof(Elf64_Nhdr)) {
        const uint64_t owner_size = number_at(notes, 0, 4), size = number_at(notes, 4, 4);
        const uint64_t start = sizeof(Elf64_Nhdr) + aligned(owner_size, 4);
        if (start + size > notes.size())
            break;
        if (number_at(notes, 8, 4) == note_type && notes.substr(sizeof(Elf64_Nhdr), owner_size) == note_owner)
            return notes.substr(start, size);
        notes.remove_prefix(std::min(notes.size(), start + aligned(size, 4)));
    }
    return std::nullopt;
}

// The library reads MessagePack by recursion, and has no limit of its own.
class DepthCheck {
public:
    bool start_object(size_t /*size*/) { return ++depth_ <= max_depth; }
    bool start_array(size_t /*size*/) { return ++depth_ <= max_depth; }
    bool end_object() { return depth_-- > 0; }
    bool end_array() { return depth_-- > 0; }

    static bool null() { return true; }
    static bool boolean(bool /*value*/) { return true; }
    static bool number_integer(int64_t /*value*/) { return true; }
    static bool number_unsigned(uint64_t /*value*/) { return true; }
    static bool number_float(double /*value*/, const std::string& /*text*/) { return true; }
    static bool string(std::string& /*value*/) { return true; }
    static bool binary(json::binary_t& /*value*/) { return true; }
    static bool key(std::string& /*name*/) { return true; }
    static bool parse_error(size_t /*offset*/, const std::string& /*token*/, const json::exception& error) {
        throw error;
    }

private:
    size_t depth_ = 0;
};

void add_parameter(Signature& signature, const json& argument) {
    const auto kind = argument.at(".value_kind").get<std::string>();
    const bool is_hidden = kind.starts_with("hidden_");
    (is_hidden ? signature.hidden : signature.parameters)
        .push_back({kind == "by_value"                 ? Parameter::Kind::value
                    : kind == "global_buffer"          ? Parameter::Kind::buffer
                    : kind == "dynamic_shared_pointer" ? Parameter::Kind::local
                                                       : Parameter::Kind::other,
                    is_hidden ? kind : argument.value(".name", ""), argument.value(".type_name", ""),
                    argument.at(".offset").get<uint32_t>(), argument.at(".size").get<uint32_t>(),
                    argument.value(".pointee_align", 0U)});
}

Signature signature_of(const json& kernel) {
    Signature signature;
    for (const json& argument : kernel.value(".args", json::array()))
        add_parameter(signature, argument);
    if (kernel.contains(".reqd_workgroup_size"))
        signature.group_size = kernel.at(".reqd_workgroup_size").get<Extent>();
    if (kernel.contains(".max_flat_workgroup_size"))
        signature.max_group_size = kernel.at(".max_flat_workgroup_size").get<uint32_t>();
    return signature;
}

json scalar_of(const YAML::Node& node) {
    const std::string& text = node.Scalar();
    const bool is_plain = node.Tag() == "?";
    if (uint64_t number = 0; is_plain && YAML::convert<uint64_t>::decode(node, number))
        return number;
    return is_plain && (text == "true" || text == "false") ? json(text == "true") : json(text);
}

json converted(const YAML::Node& node, size_t depth, size_t& values) {
    if (depth > max_depth || ++values > max_values)
        throw YAML::Exception(node.Mark(), "it is too large or too deeply nested");
    json value = node.IsScalar() ? scalar_of(node) : node.IsMap() ? json::object() : json::array();
    for (const auto& item : node) {
        if (node.IsMap())
            value[item.first.Scalar()] = converted(item.second, depth + 1, values);
        else
            value.push_back(converted(item, depth + 1, values));
    }
    return value;
}

}

std::map<std::string, Signature> read_signatures(const ObjectFile& object) {
    std::map<std::string, Signature> signatures;
    for (const Section& section : object.sections) {
        const std::optional<std::string_view> note =
            section.type == SHT_NOTE && object.os == Os::hsa ? find_note(section.bytes) : std::nullopt;
        if (!note)
            continue;
        try {
            if (DepthCheck check; !json::sax_parse(*note, &check, json::input_format_t::msgpack))
                throw InputError({}, "the kernels' metadata is nested too deeply");
            const json metadata = json::from_msgpack(*note);
            for (const json& kernel : metadata.at("amdhsa.kernels"))
                signatures[kernel.at(".symbol").get<std::string>()] = signature_of(kernel);
        } catch (const json::exception& error) {
            throw InputError({}, "the kernels' metadata is damaged: {}", error.what());
        }
    }
    return signatures;
}

// JSON is YAML too. read_signatures() has already refused a note that is damaged.
std::string metadata_directive(const Section& section) {
    const std::optional<std::string_view> note = find_note(section.bytes);
    return note ? std::format("\n.amdgpu_metadata\n{}\n.end_amdgpu_metadata\n",
                              json::from_msgpack(*note).dump(2, ' ', true, json::error_handler_t::replace))
                : "";
}

std::string metadata_note(const std::string& yaml, const Location& where) {
    std::string packed;
    try {
        size_t values = 0;
        json::to_msgpack(converted(YAML::Load(yaml), 0, values), packed);
    } catch (const YAML::Exception& error) {
        throw InputError({where.file, where.line + static_cast<unsigned>(std::max(error.mark.line, 0))},
                         "the metadata is not valid YAML: {}", error.msg);
    }
    const std::array<uint32_t, 3> header{note_owner.size(), static_cast<uint32_t>(packed.size()), note_type};
    std::string note(bytes_of(header));
    for (const std::string_view part : {note_owner, std::string_view(packed)})
        note.append(part).resize(aligned(note.size(), 4));
    return note;
}

}
