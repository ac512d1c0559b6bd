#include "driver/shaders/machine_code.hpp"

#include "compiler/frontend/load.hpp"
#include "driver/paths.hpp"
#include "isa/elf.hpp"
#include "isa/object/code_object.hpp"
#include "isa/object/object_file.hpp"
#include "isa/text.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <charconv>

namespace lanewise::driver {
namespace {

constexpr size_t max_object_bytes = size_t{256} << 20;

std::vector<uint32_t> words_from_bytes(std::string_view bytes, const std::string& path) {
    if (bytes.starts_with("\x7f"
                          "ELF"))
        throw InputError({path}, "this is an ELF object, not bare machine words; name it .o");
    if (bytes.size() % 4 != 0)
        throw InputError({path}, "machine code is made of 4-byte words, but the file has {} bytes", bytes.size());
    return object::words_of(bytes);
}

struct HexNumber {
    uint32_t value;
    size_t digits;
    unsigned line;
};

void read_hex_line(std::string_view line, Location where, std::vector<HexNumber>& numbers) {
    constexpr std::string_view separators = " \t,[]";
    line = line.substr(0, std::min(line.find_first_of(";#"), line.find("//")));
    for (size_t at = line.find_first_not_of(separators); at != line.npos; at = line.find_first_not_of(separators, at)) {
        const std::string_view word = line.substr(at, line.find_first_of(separators, at) - at);
        const std::string_view digits = word.substr(word.starts_with("0x") || word.starts_with("0X") ? 2 : 0);
        where.column = static_cast<unsigned>(at + 1);
        uint32_t value = 0;
        const auto [stop, error] = std::from_chars(digits.begin(), digits.end(), value, 16);
        if (error != std::errc{} || stop != digits.end() || (digits.size() != 2 && digits.size() != 8))
            throw InputError(where, "expected a word of 8 hexadecimal digits or a byte of 2, but found '{}'",
                             word.substr(0, 20));
        if (!numbers.empty() && numbers[0].digits != digits.size())
            throw InputError(where, "the file mixes words and bytes");
        numbers.push_back({value, digits.size(), where.line});
        at += word.size();
    }
}

Program read_hex(std::string_view text, const std::string& path) {
    std::vector<HexNumber> numbers;
    unsigned line_number = 0;
    for (const std::string_view line : split_lines(text))
        read_hex_line(line, {path, ++line_number}, numbers);
    Program program{.debug = {.files = {path}}};
    std::string bytes;
    for (const HexNumber& number : numbers) {
        if (bytes.size() % 4 == 0)
            program.debug.lines.push_back({static_cast<uint32_t>(bytes.size()), {0, number.line}});
        for (size_t byte = 0; byte < number.digits / 2; ++byte)
            bytes += static_cast<char>(number.value >> 8 * byte);
    }
    program.code = words_from_bytes(bytes, path);
    return program;
}

// An object may outlive its sources.
std::string source_text(const std::string& path) {
    try {
        return is_file(path) ? read_text(path) : "";
    } catch (const InputError&) {
        return "";
    }
}

}

std::string read_shader_file(const std::string& path, ShaderKind kind) {
    switch (kind) {
    case ShaderKind::source: return compiler::read_source(path);
    case ShaderKind::object: return read_bytes(path, max_object_bytes);
    case ShaderKind::binary: return read_bytes(path, 4 * max_code_words);
    default: return read_text(path);
    }
}

Program load_machine_code(const ShaderSpec& shader, const Target& target) {
    const std::string& path = shader.path;
    const std::string contents = shader.sources.empty() ? read_shader_file(path, shader.kind) : shader.sources[0].text;
    if (shader.kind == ShaderKind::assembly)
        return assemble(contents, path, target);
    if (shader.kind == ShaderKind::object)
        return read_object(contents, path);
    Program program =
        shader.kind == ShaderKind::hex ? read_hex(contents, path) : Program{.code = words_from_bytes(contents, path)};
    program.target = target;
    return program;
}

std::string format_words(const Program& program, ShaderKind kind) {
    const auto is_relocated = [](const object::Section& section) {
        return section.is_code() && !section.relocations.empty();
    };
    if (program.object && std::ranges::any_of(program.object->file.sections, is_relocated))
        throw InputError({}, "this code has relocations, which bare words cannot hold; write an object instead");
    if (kind != ShaderKind::hex)
        return std::string(object::bytes_of(program.code));
    std::string text;
    for (const uint32_t word : program.code)
        text += std::format("{:08x}\n", word);
    return text;
}

std::string format_assembly(const Program& program, bool sources, bool encodings) {
    ListingOptions options{.encodings = encodings};
    for (const std::string& file : program.debug.files)
        options.sources.push_back(sources ? source_text(file) : "");
    return disassemble(program, options);
}

}
