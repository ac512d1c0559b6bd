#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// Each of these throws an InputError that names the file and the cause.
namespace lanewise {

inline constexpr size_t max_text_bytes = size_t{64} << 20;
inline constexpr size_t max_file_bytes = size_t{1} << 32;

std::string read_bytes(const std::string& path, size_t limit = max_file_bytes);

// Fills `part` from the file's byte `offset` on.
void read_part(const std::string& path, size_t offset, std::string& part);

// UTF-8 text with no byte-order mark and "\n" for every line ending.
std::string read_text(const std::string& path);

// Leaves either the whole new file or what was there before.
void write_file(const std::string& path, std::string_view bytes, std::string_view more_bytes = {});

}
