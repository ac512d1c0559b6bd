#include "compiler/frontend/source/file_names.hpp"

#include <charconv>
#include <format>

namespace lanewise::compiler {
namespace {

// ASCII DEL, followed by two hexadecimal digits. Names that glslang was not given, such as those in a user's SPIR-V,
// are unescaped too, so this must be a character that they do not contain.
constexpr unsigned char escape_character = 0x7f;

}

std::string escape_file_name(std::string_view path) {
    std::string name;
    for (const unsigned char byte : path) {
        if (byte >= escape_character || byte < ' ' || byte == '"' || byte == '\\')
            name += std::format("{:c}{:02x}", escape_character, byte);
        else
            name += static_cast<char>(byte);
    }
    return name;
}

std::string unescape_file_name(std::string_view name) {
    std::string path;
    for (size_t index = 0; index < name.size(); ++index) {
        auto byte = static_cast<unsigned char>(name[index]);
        if (byte == escape_character && index + 2 < name.size()) {
            std::from_chars(name.data() + index + 1, name.data() + index + 3, byte, 16);
            index += 2;
        }
        path += static_cast<char>(byte);
    }
    return path;
}

}
