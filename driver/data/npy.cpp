#include "driver/data/npy.hpp"

#include "driver/data/array_layout.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <charconv>

namespace lanewise::driver {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr NumberType u16_type{NumberType::Kind::unsigned_integer, 2};

// The header is a Python dictionary. This gives all that follows one of its keys.
std::string_view after_key(std::string_view header, std::string_view key, const std::string& file) {
    const size_t colon = header.find(':', header.find(key));
    if (colon == header.npos)
        throw InputError({file}, "the .npy header has no '{}'", key);
    return trim(header.substr(colon + 1));
}

std::vector<uint64_t> shape_in(std::string_view text) {
    std::vector<uint64_t> shape;
    text = text.substr(0, text.find(')'));
    for (const char* at = text.begin(); at != text.end();) {
        uint64_t extent = 0;
        const auto [stop, error] = std::from_chars(at, text.end(), extent);
        if (error == std::errc{})
            shape.push_back(extent);
        at = std::max(stop, at + 1);
    }
    return shape;
}

// Such as '<f4'. NumPy's booleans are bytes.
NumberType type_in(std::string_view text, const std::string& file) {
    const bool is_simple = text.size() > 4 && text[4] == text[0];
    const auto type = is_simple
                          ? find_number_type(std::format("{}{}", text[2] == 'b' ? 'u' : text[2], 8 * (text[3] - '0')))
                          : std::nullopt;
    if (!type)
        throw InputError({file}, "the array must hold plain integers or floats; save a structured one with tofile()");
    return *type;
}

}

bool is_npy(std::string_view start) { return start.starts_with(magic); }

NpyHeader parse_npy_header(std::string_view start, uint64_t file_bytes, const std::string& file) {
    constexpr size_t length_offset = 8;
    if (!is_npy(start) || start.size() < length_offset + 4)
        throw InputError({file}, "this is not a NumPy .npy file");
    const NumberType length_type = start[magic.size()] == 1 ? u16_type : u32_type;
    const std::string_view text =
        start.substr(0, length_offset + length_type.bytes + load(start, length_offset, length_type));
    const std::string_view description = after_key(text, "descr", file);
    const NpyHeader header{type_in(description, file), shape_in(after_key(text, "shape", file)), description[1] == '>',
                           text.size()};
    if (after_key(text, "fortran_order", file).starts_with("True") &&
        std::ranges::count_if(header.shape, [](uint64_t n) { return n > 1; }) > 1)
        throw InputError({file}, "the array is in Fortran order; save numpy.ascontiguousarray() of it");
    double size = header.type.bytes;
    for (const uint64_t extent : header.shape)
        size *= static_cast<double>(extent);
    if (size != static_cast<double>(file_bytes - header.bytes))
        throw InputError({file}, "the array's shape needs {:.0f} bytes, but the file has {}", size,
                         file_bytes - header.bytes);
    return header;
}

NpyArray parse_npy(std::string contents, const std::string& file) {
    const NpyHeader header = parse_npy_header(contents, contents.size(), file);
    NpyArray array{header.type, std::move(contents.erase(0, header.bytes)), header.shape};
    if (header.is_big_endian)
        reverse_byte_order(array.bytes, array.type);
    return array;
}

std::string format_npy_header(NumberType type, uint64_t bytes, std::span<const uint64_t> shape) {
    const std::array flat_shape{bytes / type.bytes};
    const char kind = type.kind == NumberType::Kind::boolean ? 'u' : static_cast<char>(type.kind);
    const std::string header = std::format("{{'descr': '<{}{}', 'fortran_order': False, 'shape': {}, }}", kind,
                                           type.bytes, format_shape(shape.empty() ? flat_shape : shape));
    // The format asks for spaces and a newline up to a multiple of 64 bytes.
    constexpr size_t prefix = 10, alignment = 64;
    const size_t total = (prefix + header.size() + alignment) / alignment * alignment;
    std::string file = std::format("{}\x01{}  {:{}}\n", magic, '\0', header, total - prefix - 1);
    store(file, prefix - 2, u16_type, total - prefix);
    return file;
}

}
