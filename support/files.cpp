#include "support/files.hpp"

#include "support/error.hpp"
#include "support/large_bytes.hpp"

#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <random>

namespace lanewise {
namespace {

namespace fs = std::filesystem;

std::string with_plain_line_endings(std::string_view text) {
    std::string plain;
    plain.reserve(text.size());
    for (size_t i = 0; i < text.size(); ++i) {
        if (text[i] != '\r')
            plain += text[i];
        else if (!text.substr(i).starts_with("\r\n"))
            plain += '\n';
    }
    return plain;
}

std::error_code write_in_place(const fs::path& path, std::initializer_list<std::string_view> parts) {
    std::ofstream file(path, std::ios::binary);
    for (const std::string_view bytes : parts)
        file.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    file.close();
    return {file ? 0 : errno, std::generic_category()};
}

std::error_code replace(const fs::path& path, std::initializer_list<std::string_view> parts) {
    const fs::path draft = std::format("{}.{:08x}.part", path.string(), std::random_device{}());
    std::error_code failure = write_in_place(draft, parts);
    std::error_code ignored;
    if (const fs::file_status old = fs::status(path, ignored); fs::exists(old))
        fs::permissions(draft, old.permissions(), ignored);
    if (!failure)
        fs::rename(draft, path, failure);
    fs::remove(draft, ignored);
    return failure;
}

}

std::string read_bytes(const std::string& path, size_t limit) {
    std::error_code unsized;
    const auto size = fs::file_size(path, unsized);
    const auto refuse_over_limit = [&](size_t count) {
        if (count > limit)
            throw InputError({path}, "the file is larger than the limit of {} MiB", limit >> 20);
    };
    std::string bytes;
    if (!unsized) {
        refuse_over_limit(size);
        reserve_large(bytes, size);
    }
    std::ifstream file(path, std::ios::binary);
    std::array<char, 1 << 16> chunk;
    while (file.read(chunk.data(), chunk.size()) || file.gcount() > 0) {
        bytes.append(chunk.data(), static_cast<size_t>(file.gcount()));
        refuse_over_limit(bytes.size());
    }
    if (!file.eof())
        throw InputError({path}, "cannot read the file: {}", std::strerror(errno));
    return bytes;
}

void read_part(const std::string& path, size_t offset, std::string& part) {
    std::ifstream file(path, std::ios::binary);
    if (!file.seekg(static_cast<std::streamoff>(offset)).read(part.data(), std::ssize(part)))
        throw InputError({path}, "cannot read the file: {}",
                         file.eof() ? "it has become shorter" : std::strerror(errno));
}

std::string read_text(const std::string& path) {
    constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
    const std::string bytes = read_bytes(path, max_text_bytes);
    std::string_view text = bytes;
    if (text.contains('\0'))
        throw InputError({path}, "the file is binary or UTF-16; save it as UTF-8 text");
    if (text.starts_with(byte_order_mark))
        text.remove_prefix(byte_order_mark.size());
    return with_plain_line_endings(text);
}

void write_file(const std::string& path, std::string_view bytes, std::string_view more_bytes) {
    // Renaming would replace a device or a link itself, rather than what it leads to.
    std::error_code failure;
    if (fs::is_other(fs::status(path, failure)))
        failure = write_in_place(path, {bytes, more_bytes});
    else if (const fs::path target = fs::weakly_canonical(path, failure); !failure)
        failure = replace(target, {bytes, more_bytes});
    if (failure)
        throw InputError({path}, "cannot write the file: {}", failure.message());
}

}
